#include "mpi/halo/window_trial.hpp"

#include "mpi/halo/backing_folders.hpp"
#include "mpi/support/agreement.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <list>
#include <thread>

namespace apollo::mpi::detail {
namespace {

/// For the library's locks and counters, and its rounding to pages.
constexpr std::uint64_t state_per_rank = 128 << 10;
/// Open MPI's messages pass through sparse files of this size, which must
/// still be able to grow.
constexpr std::uint64_t messages_per_rank = 4 << 20;
constexpr std::uint64_t most_left_to_others = 1 << 30;

struct WindowDemand {
  std::uint64_t per_rank;
  std::uint64_t ranks;

  std::uint64_t total() const { return per_rank * ranks; }
};

class TrialFile {
public:
  explicit TrialFile(const std::string &folder) {
    std::string name = folder + "/apollo-XXXXXX";
    descriptor = mkostemp(name.data(), O_CLOEXEC);
    if (descriptor >= 0)
      unlink(name.c_str());
  }
  TrialFile(const TrialFile &) = delete;
  TrialFile &operator=(const TrialFile &) = delete;
  ~TrialFile() {
    if (descriptor >= 0)
      close(descriptor);
  }

  bool has_room_for(const WindowDemand &demand) const {
    struct statvfs system{};
    if (descriptor < 0 || fstatvfs(descriptor, &system) != 0)
      return false;
    const std::uint64_t half = system.f_blocks / 2 * system.f_frsize;
    const std::uint64_t spared = std::max(std::min(half, most_left_to_others),
                                          demand.ranks * messages_per_rank);
    return system.f_bavail * system.f_frsize >= demand.total() + spared;
  }

  /// Finds what the free space does not show: quotas, and limits on memory.
  bool can_take(const WindowDemand &demand) const {
    if (posix_fallocate(descriptor, 0, static_cast<off_t>(demand.per_rank)) !=
        0)
      return false;
    void *mapped = mmap(nullptr, demand.total(), PROT_READ | PROT_WRITE,
                        MAP_SHARED, descriptor, 0);
    return mapped != MAP_FAILED && munmap(mapped, demand.total()) == 0;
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
int most_ranks_on(MPI_Comm node) {
  int own = 0;
  int world = 0;
  MPI_Comm_size(node, &own);
  MPI_Comm_size(MPI_COMM_WORLD, &world);
  const int cores = static_cast<int>(std::thread::hardware_concurrency());
  return std::max(own, std::min(world, cores));
}

bool open_trial_files(const WindowDemand &demand, std::list<TrialFile> &files) {
  const auto folders = backing_folders();
  if (!folders || !is_allowed_file_size(demand.total()))
    return false;
  return std::all_of(folders->begin(), folders->end(), [&](const auto &folder) {
    return files.emplace_back(folder).has_room_for(demand);
  });
}

} // namespace

bool has_room_for_window(Communicator &comm, std::size_t own_size) {
  const MPI_Comm node = comm.node();
  if (node == MPI_COMM_NULL)
    return false;
  WindowDemand demand{own_size + state_per_rank,
                      static_cast<std::uint64_t>(most_ranks_on(node))};
  MPI_Allreduce(MPI_IN_PLACE, &demand.per_rank, 1, MPI_UINT64_T, MPI_MAX, node);

  std::list<TrialFile> files;
  bool has_room = false;
  has_memory_for([&] { has_room = open_trial_files(demand, files); });
  if (!holds_everywhere(comm.handle(), has_room))
    return false;
  // Each rank keeps its share until all have theirs.
  return holds_everywhere(
      comm.handle(), std::all_of(files.begin(), files.end(), [&](auto &file) {
        return file.can_take(demand);
      }));
}

} // namespace apollo::mpi::detail
