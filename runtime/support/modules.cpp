#include "support/modules.hpp"

#include "support/program_headers.hpp"

#include <algorithm>
#include <atomic>
#include <initializer_list>
#include <string_view>

namespace apollo::runtime {
namespace {

bool is_named(const void *code,
              std::initializer_list<std::string_view> prefixes) {
  const char *path = module_of(code).path;
  std::string_view name = path != nullptr ? path : "";
  name.remove_prefix(name.rfind('/') + 1);
  return std::any_of(prefixes.begin(), prefixes.end(), [&](auto prefix) {
    return name.substr(0, prefix.size()) == prefix;
  });
}

bool is_runtime(const void *code) {
  return is_named(code,
                  {"ld-", "libc.", "libc-", "libstdc++.", "libomp.", "libomp-",
                   "libomptarget.", "libLLVM", "libapollo.", "libapollo-mpi."});
}

bool is_driver(const void *code) {
  return is_named(code, {"apollo-cuda-shim.", "libcuda.", "libcudart.",
                         "libnvidia-", "libamdhip", "libhsa-"});
}

bool is_of_mpi(const void *code) {
  return is_named(code, {"libmpi.", "libmpich.", "libopen-", "mca_", "libmca_",
                         "libpmix.", "libevent", "libhcoll."}) ||
         is_named(code,
                  {"libucm", "libucp.", "libucs.", "libuct", "libfabric.",
                   "libibverbs.", "librdmacm.", "libmlx", "libefa.", "libpsm"});
}

} // namespace

// Unlike dladdr, this searches no symbols and does not wait for a dlopen.
Module module_of(const void *code) {
  Module found{nullptr, reinterpret_cast<std::uintptr_t>(code)};
  find_loaded_object([&](const dl_phdr_info &file) {
    const std::uintptr_t offset = found.offset - file.dlpi_addr;
    for (unsigned i = 0; i < file.dlpi_phnum; ++i)
      if (const auto &segment = file.dlpi_phdr[i];
          segment.p_type == PT_LOAD &&
          offset - segment.p_vaddr < segment.p_memsz)
        found = {file.dlpi_name, offset, (segment.p_flags & PF_X) != 0};
    return found.path != nullptr;
  });
  return found;
}

// libomptarget loads each device image from a temporary file of such a name.
bool is_device_code(const void *code) {
  return is_named(code, {"tmpfile_", "tmpfile-"});
}

bool is_system_code(const void *code) {
  // Each entry is an address, with the answer as an extra lowest bit.
  constexpr std::uintptr_t entry_count = 4093;
  static std::atomic<std::uintptr_t> answers[entry_count];
  const auto address = reinterpret_cast<std::uintptr_t>(code);
  std::atomic<std::uintptr_t> &entry = answers[address % entry_count];
  if (const auto known = entry.load(std::memory_order_relaxed);
      known >> 1U == address)
    return (known & 1U) != 0;

  const bool answer = is_runtime(code) || is_driver(code) || is_of_mpi(code);
  entry.store((address << 1U) | (answer ? 1U : 0U), std::memory_order_relaxed);
  return answer;
}

} // namespace apollo::runtime
