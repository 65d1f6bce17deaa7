#include "mpi/halo/window_probe.hpp"

#include "mpi/support/agreement.hpp"

#include <dlfcn.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <list>
#include <optional>
#include <thread>

namespace apollo::mpi::detail {
namespace {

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

class ProbeFile {
public:
  explicit ProbeFile(const std::string &folder) {
    std::string name = folder + "/apollo-XXXXXX";
    descriptor = mkostemp(name.data(), O_CLOEXEC);
    if (descriptor >= 0)
      unlink(name.c_str());
  }
  ProbeFile(const ProbeFile &) = delete;
  ProbeFile &operator=(const ProbeFile &) = delete;
  ~ProbeFile() {
    if (descriptor >= 0)
      close(descriptor);
  }

  bool has_room_for(const WindowSize &size) const {
    struct statvfs system{};
    if (descriptor < 0 || fstatvfs(descriptor, &system) != 0)
      return false;
    const std::uint64_t half = system.f_blocks / 2 * system.f_frsize;
    const std::uint64_t reserved =
        std::max(std::min(half, max_reserved), size.ranks * messages_per_rank);
    return system.f_bavail * system.f_frsize >= size.total() + reserved;
  }

  /// Finds what the free space does not show: quotas, and limits on memory.
  bool can_allocate(const WindowSize &size) const {
    if (posix_fallocate(descriptor, 0, static_cast<off_t>(size.per_rank)) != 0)
      return false;
    void *mapped = mmap(nullptr, size.total(), PROT_READ | PROT_WRITE,
                        MAP_SHARED, descriptor, 0);
    return mapped != MAP_FAILED && munmap(mapped, size.total()) == 0;
  }

private:
  int descriptor;
};

/// A longer file would end the process with SIGXFSZ.
bool is_allowed_file_size(std::uint64_t size) {
  rlimit limit{};
  return getrlimit(RLIMIT_FSIZE, &limit) == 0 && size <= limit.rlim_cur;
}

/// Ranks of other communicators may be making windows at the same time.
int max_ranks_on(MPI_Comm node) {
  int own = 0;
  int world = 0;
  MPI_Comm_size(node, &own);
  MPI_Comm_size(MPI_COMM_WORLD, &world);
  const int cores = static_cast<int>(std::thread::hardware_concurrency());
  return std::max(own, std::min(world, cores));
}

bool open_probe_files(const WindowSize &size, std::list<ProbeFile> &files) {
  const auto folders = backing_folders();
  if (!folders || !is_allowed_file_size(size.total()))
    return false;
  return std::all_of(folders->begin(), folders->end(), [&](const auto &folder) {
    return files.emplace_back(folder).has_room_for(size);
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

  std::list<ProbeFile> files;
  bool has_room = false;
  has_memory_for([&] { has_room = open_probe_files(size, files); });
  if (!holds_everywhere(comm.handle(), has_room))
    return false;
  // Each rank keeps its share until all have theirs.
  return holds_everywhere(
      comm.handle(), std::all_of(files.begin(), files.end(), [&](auto &file) {
        return file.can_allocate(size);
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
