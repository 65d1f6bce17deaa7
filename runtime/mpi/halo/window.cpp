#include "mpi/halo/window.hpp"

#include "mpi/halo/window_probe.hpp"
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

} // namespace

std::byte *HaloWindow::allocate_one_sided(Communicator &comm,
                                          std::size_t size) {
  const MPI_Comm all = comm.handle();
  if (!can_allocate_window(comm, size))
    return nullptr;
  const auto hints = OwnedInfo::make(MPI_Info_create);
  MPI_Info_set(hints.get(), "alloc_shared_noncontig", "true");
  MPI_Info_set(hints.get(), "no_locks", "true");
  MPI_Win made = MPI_WIN_NULL;
  const int status = with_errors_returned(all, [&] {
    return MPI_Win_allocate(static_cast<MPI_Aint>(size), 1, hints.get(), all,
                            static_cast<void *>(&base), &made);
  });
  // A window that only some ranks have cannot be freed.
  if (!succeeded_everywhere(all, status, "make a window"))
    return nullptr;
  handle = OwnedWindow(made);
  return base;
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
  if (!has_memory_everywhere(comm.handle(), [&] {
        window = std::make_shared<HaloWindow>();
        window->offsets.resize(pattern.shifts.size());
      }))
    return nullptr;
  std::byte *part = kind == WindowKind::shared
                        ? window->allocate_shared(comm, size)
                        : window->allocate_one_sided(comm, size);
  const bool is_usable = part != nullptr && has_pages(part, size);
  if (!holds_everywhere(comm.handle(), is_usable) || !is_usable)
    return nullptr;

  std::memset(part, 0, size);
  // Neighbours learn of a slot only after it has been cleared.
  std::atomic_thread_fence(std::memory_order_release);
  std::byte *next =
      part + (-reinterpret_cast<std::uintptr_t>(part) % slot_alignment);
  for (const Shift &shift : pattern.shifts) {
    auto &[own, at_target, at_source] = window->offsets[shift.index];
    own = next - window->base;
    next += room_for(shift);
    MPI_Sendrecv(&own, 1, MPI_AINT, shift.from, shift.index, &at_target, 1,
                 MPI_AINT, shift.to, shift.index, pattern.comm,
                 MPI_STATUS_IGNORE);
    MPI_Sendrecv(&own, 1, MPI_AINT, shift.to, shift.index, &at_source, 1,
                 MPI_AINT, shift.from, shift.index, pattern.comm,
                 MPI_STATUS_IGNORE);
  }
  std::atomic_thread_fence(std::memory_order_acquire);
  return window;
}

} // namespace apollo::mpi::detail
