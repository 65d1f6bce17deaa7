#include "mpi/halo/backing_folders.hpp"

#include <dlfcn.h>
#include <mpi.h>

#include <algorithm>

namespace apollo::mpi::detail {
namespace {

using Folders = std::vector<std::string>;

constexpr const char *usual_folder = "/dev/shm";

#ifdef OPEN_MPI
/// MPI_T would tell the same, but MPI_T_init_thread opens every component that
/// is installed, with its libraries, and sets the process's thread level.
class McaParameters {
public:
  bool are_readable() const { return find != nullptr && get != nullptr; }

  /// Null unless its component is in use.
  template <class Value> const Value *value_of(const char *name) const {
    int index = 0;
    const Value *value = nullptr;
    if (find(name, &index) == 0)
      get(index, static_cast<void *>(&value), nullptr, nullptr);
    return value;
  }

private:
  using Find = int (*)(const char *name, int *index);
  using Get = int (*)(int index, const void *value, void *source, void *file);

  Find find =
      reinterpret_cast<Find>(dlsym(RTLD_DEFAULT, "mca_base_var_find_by_name"));
  Get get =
      reinterpret_cast<Get>(dlsym(RTLD_DEFAULT, "mca_base_var_get_value"));
};

std::optional<Folders> folders_of_library() {
  const McaParameters parameters;
  if (!parameters.are_readable())
    return std::nullopt;
  Folders folders;
  const auto add = [&](const char *name) {
    const auto *folder = parameters.value_of<const char *>(name);
    if (folder != nullptr && *folder != nullptr &&
        std::count(folders.begin(), folders.end(), *folder) == 0)
      folders.emplace_back(*folder);
  };
  const int *relocates =
      parameters.value_of<int>("shmem_mmap_relocate_backing_file");
  // Only the mmap component heeds the folders that follow.
  if (relocates == nullptr)
    return Folders{usual_folder};
  if (*relocates != 0)
    add("shmem_mmap_backing_file_base_dir");
  add("osc_sm_backing_directory");
  add("osc_rdma_backing_directory");
  add("osc_ucx_backing_directory");
  return folders;
}
#else
std::optional<Folders> folders_of_library() { return Folders{usual_folder}; }
#endif

} // namespace

std::optional<Folders> backing_folders() { return folders_of_library(); }

} // namespace apollo::mpi::detail
