#include "mpi/halo/window_probe.hpp"

#include "mpi/support/agreement.hpp"
#include "store/files.hpp"

#include <dlfcn.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <optional>
#include <thread>

namespace apollo::mpi::detail {
namespace {

using runtime::Descriptor;
using Folders = std::vector<std::string>;

constexpr const char *default_folder = "/dev/shm";

/// All in which the library might keep the files behind its windows, or nothing
/// if that cannot be found out.
std::optional<Folders> backing_folders() {
#ifdef OPEN_MPI
  // MPI_T would tell the same, but MPI_T_init_thread opens every component that
  // is installed, with its libraries, and sets the process's thread level.
  const auto find = reinterpret_cast<int (*)(const char *name, int *index)>(
      dlsym(RTLD_DEFAULT, "mca_base_var_find_by_name"));
  const auto get = reinterpret_cast<int (*)(int index, const void *value,
                                            void *source, void *file)>(
      dlsym(RTLD_DEFAULT, "mca_base_var_get_value"));
  if (find == nullptr || get == nullptr)
    return std::nullopt;
  // Null unless the parameter's component is in use.
  const auto parameter = [&](const char *name) {
    const void *value = nullptr;
    if (int index = 0; find(name, &index) == 0)
      get(index, static_cast<void *>(&value), nullptr, nullptr);
    return value;
  };
  Folders folders;
  const auto add = [&](const char *name) {
    const auto *folder = static_cast<const char *const *>(parameter(name));
    if (folder != nullptr && *folder != nullptr &&
        std::count(folders.begin(), folders.end(), *folder) == 0)
      folders.emplace_back(*folder);
  };
  const int *relocates =
      static_cast<const int *>(parameter("shmem_mmap_relocate_backing_file"));
  // Only the mmap component heeds the folders that follow.
  if (relocates == nullptr)
    return Folders{default_folder};
  if (*relocates != 0)
    add("shmem_mmap_backing_file_base_dir");
  add("osc_sm_backing_directory");
  add("osc_rdma_backing_directory");
  add("osc_ucx_backing_directory");
  return folders;
#else
  return Folders{default_folder};
#endif
}

/// For the library's locks and counters, and its rounding to pages.
constexpr std::uint64_t state_per_rank = 128 << 10;
/// Open MPI's messages pass through sparse files of this size, which must
/// still be able to grow.
constexpr std::uint64_t messages_per_rank = 4 << 20;
constexpr std::uint64_t max_reserved = 1 << 30;

struct WindowSize {
  std::uint64_t per_rank;
  std::uint64_t ranks;

  std::uint64_t total() const { return per_rank * ranks; }
};

Descriptor open_unnamed_file(const std::string &folder) {
  std::string name = folder + "/apollo-XXXXXX";
  Descriptor file(mkostemp(name.data(), O_CLOEXEC));
  if (file)
    unlink(name.c_str());
  return file;
}

bool has_free_space(const Descriptor &file, const WindowSize &size) {
  struct statvfs system{};
  if (!file || fstatvfs(file.get(), &system) != 0)
    return false;
  const std::uint64_t half = system.f_blocks / 2 * system.f_frsize;
  const std::uint64_t reserved =
      std::max(std::min(half, max_reserved), size.ranks * messages_per_rank);
  return system.f_bavail * system.f_frsize >= size.total() + reserved;
}

/// Finds what the free space does not show: quotas, and limits on memory.
bool can_allocate(const Descriptor &file, const WindowSize &size) {
  if (posix_fallocate(file.get(), 0, static_cast<off_t>(size.per_rank)) != 0)
    return false;
  void *mapped = mmap(nullptr, size.total(), PROT_READ | PROT_WRITE, MAP_SHARED,
                      file.get(), 0);
  return mapped != MAP_FAILED && munmap(mapped, size.total()) == 0;
}

/// Ranks of other communicators may be making windows at the same time.
int max_ranks_on(MPI_Comm node) {
  const int world = query(MPI_Comm_size, MPI_COMM_WORLD);
  const int cores = static_cast<int>(std::thread::hardware_concurrency());
  return std::max(query(MPI_Comm_size, node), std::min(world, cores));
}

bool open_probe_files(const WindowSize &size, std::vector<Descriptor> &files) {
  const auto folders = backing_folders();
  if (!folders || !runtime::is_within_size_limit(size.total()))
    return false;
  return std::all_of(folders->begin(), folders->end(), [&](const auto &folder) {
    return has_free_space(files.emplace_back(open_unnamed_file(folder)), size);
  });
}

/// Whether every rank could make and map such a file, with room to spare for
/// the MPI library's own.
bool has_room_for_window(Communicator &comm, std::size_t own_size) {
  const MPI_Comm node = comm.node();
  if (node == MPI_COMM_NULL)
    return false;
  WindowSize size{own_size + state_per_rank,
                  static_cast<std::uint64_t>(max_ranks_on(node))};
  MPI_Allreduce(MPI_IN_PLACE, &size.per_rank, 1, MPI_UINT64_T, MPI_MAX, node);

  std::vector<Descriptor> files;
  bool has_room = false;
  has_memory_for([&] { has_room = open_probe_files(size, files); });
  if (!holds_everywhere(comm.handle(), has_room))
    return false;
  // Each rank keeps its share until all have theirs.
  return holds_everywhere(
      comm.handle(), std::all_of(files.begin(), files.end(), [&](auto &file) {
        return can_allocate(file, size);
      }));
}

} // namespace

bool can_allocate_window(Communicator &comm, std::size_t own_size) {
#if defined(OMPI_MAJOR_VERSION) && OMPI_MAJOR_VERSION < 5
  // Open MPI names the file by the job and the communicator's number. Disjoint
  // communicators can have the same number, and those that share a node would
  // then share their windows.
  if (!have_same_ranks(comm.handle(), MPI_COMM_WORLD))
    return false;
#endif
  if (!has_room_for_window(comm, own_size))
    return false;
#ifdef MPICH_VERSION
  // MPICH 4.0 aborts if it has no communicator left for a window.
  if (!try_to_derive(comm.handle(), [&](MPI_Comm *made) {
        return MPI_Comm_dup(comm.handle(), made);
      }))
    return false;
#endif
  return true;
}

} // namespace apollo::mpi::detail
