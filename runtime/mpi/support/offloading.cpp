#include "mpi/support/offloading.hpp"

#include <link.h>

#include <cstring>

namespace apollo::mpi::detail {

bool has_offloading() {
  const auto is_libomptarget = [](dl_phdr_info *module, std::size_t, void *) {
    return std::strstr(module->dlpi_name, "libomptarget") != nullptr ? 1 : 0;
  };
  return dl_iterate_phdr(is_libomptarget, nullptr) != 0;
}

} // namespace apollo::mpi::detail
