#include "mpi/halo/window.hpp"

#include "mpi/halo/window_trial.hpp"
#include "mpi/support/agreement.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <cstring>

namespace apollo::mpi::detail {
namespace {

/// Processors fetch cache lines in pairs, and no two slots should share one.
constexpr std::size_t slot_alignment = 128;

std::size_t room_for(const Shift &shift) {
  const std::size_t size = shift.size + HaloWindow::flag_size;
  return (size + slot_alignment - 1) / slot_alignment * slot_alignment;
}

/// Gets the pages now. If there are none, a store would get SIGBUS instead.
bool has_pages([[maybe_unused]] std::byte *begin,
               [[maybe_unused]] std::size_t size) {
#ifdef MADV_POPULATE_WRITE
  const std::size_t before =
      reinterpret_cast<std::uintptr_t>(begin) % sysconf(_SC_PAGESIZE);
  // Linux before 5.14 does not know the request.
  return madvise(begin - before, before + size, MADV_POPULATE_WRITE) == 0 ||
         errno == EINVAL;
#else
  return true;
#endif
}

/// Before version 5, Open MPI names the file behind MPI_Win_allocate by the job
/// and the communicator's number. Disjoint communicators can have the same
/// number, and those that share a node would then share their windows.
bool may_share_with_others([[maybe_unused]] MPI_Comm comm) {
#if defined(OMPI_MAJOR_VERSION) && OMPI_MAJOR_VERSION < 5
  int relation = MPI_UNEQUAL;
  MPI_Comm_compare(comm, MPI_COMM_WORLD, &relation);
  return relation == MPI_UNEQUAL;
#else
  return false;
#endif
}

/// Collective. MPICH 4.0 aborts if it has no communicator left for a window.
bool has_communicator_for_window([[maybe_unused]] MPI_Comm comm) {
#ifdef MPICH_VERSION
  MPI_Comm trial = try_to_derive(
      comm, [comm](MPI_Comm *made) { return MPI_Comm_dup(comm, made); });
  if (trial == MPI_COMM_NULL)
    return false;
  MPI_Comm_free(&trial);
#endif
  return true;
}

} // namespace

std::byte *HaloWindow::allocate_one_sided(Communicator &comm,
                                          std::size_t size) {
  const MPI_Comm all = comm.handle();
  if (may_share_with_others(all) || !has_room_for_window(comm, size) ||
      !has_communicator_for_window(all))
    return nullptr;
  MPI_Info hints = MPI_INFO_NULL;
  MPI_Info_create(&hints);
  MPI_Info_set(hints, "alloc_shared_noncontig", "true");
  MPI_Info_set(hints, "no_locks", "true");
  int status = MPI_SUCCESS;
  {
    const ReturningErrors returning(all);
    status = MPI_Win_allocate(static_cast<MPI_Aint>(size), 1, hints, all,
                              static_cast<void *>(&base), &handle);
  }
  MPI_Info_free(&hints);
  if (succeeded_everywhere(all, status, "make a window"))
    return base;
  // A window that only some ranks have cannot be freed.
  handle = MPI_WIN_NULL;
  return nullptr;
}

std::byte *HaloWindow::allocate_shared(Communicator &comm, std::size_t size) {
  node = comm.node();
  if (node == MPI_COMM_NULL || !shared.allocate(node, size))
    return nullptr;
  base = shared.begin();
  return base + shared.own_offset();
}

std::shared_ptr<HaloWindow> HaloWindow::open(WindowKind kind,
                                             Communicator &comm,
                                             const HaloPattern &pattern) {
  std::size_t size = slot_alignment;
  for (const Shift &shift : pattern.shifts)
    size += room_for(shift);
  std::shared_ptr<HaloWindow> window;
  const bool has_memory = has_memory_for(
      [&] { window = std::make_shared<HaloWindow>(pattern.shifts.size()); });
  if (!holds_everywhere(comm.handle(), has_memory))
    return nullptr;
  std::byte *part = kind == WindowKind::shared
                        ? window->allocate_shared(comm, size)
                        : window->allocate_one_sided(comm, size);
  const bool is_usable = part != nullptr && has_pages(part, size);
  if (!holds_everywhere(comm.handle(), is_usable) || !is_usable)
    return nullptr;

  std::memset(part, 0, size);
  std::size_t offset =
      (part - window->base) +
      (-reinterpret_cast<std::uintptr_t>(part) % slot_alignment);
  for (std::size_t i = 0; i < pattern.shifts.size(); ++i) {
    window->own[i] = window->at_target[i] = window->at_source[i] =
        static_cast<MPI_Aint>(offset);
    offset += room_for(pattern.shifts[i]);
  }
  // Neighbours learn of a slot only after it has been cleared.
  std::atomic_thread_fence(std::memory_order_release);
  pattern.ask_targets(window->at_target);
  pattern.ask_sources(window->at_source);
  std::atomic_thread_fence(std::memory_order_acquire);
  return window;
}

HaloWindow::~HaloWindow() {
  if (handle != MPI_WIN_NULL)
    MPI_Win_free(&handle);
}

} // namespace apollo::mpi::detail
