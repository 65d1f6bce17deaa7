#include "mpi/halo/window.hpp"

#include "mpi/support/agreement.hpp"

#include <atomic>
#include <cstring>

namespace apollo::mpi::detail {
namespace {

/// Processors fetch cache lines in pairs, and no two slots should share one.
constexpr std::size_t slot_alignment = 128;

std::size_t room_for(const Shift &shift) {
  const std::size_t size = shift.size + HaloWindow::flag_size;
  return (size + slot_alignment - 1) / slot_alignment * slot_alignment;
}

/// Only then does MPI say what loads and stores on shared memory mean.
bool is_unified(MPI_Win window) {
  int *model = nullptr;
  int is_known = 0;
  MPI_Win_get_attr(window, MPI_WIN_MODEL, static_cast<void *>(&model),
                   &is_known);
  return is_known != 0 && *model == MPI_WIN_UNIFIED;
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

bool HaloWindow::allocate(WindowKind kind, MPI_Comm comm, std::size_t size) {
  if (!has_communicator_for_window(comm))
    return false;
  MPI_Info hints = MPI_INFO_NULL;
  MPI_Info_create(&hints);
  MPI_Info_set(hints, "alloc_shared_noncontig", "true");
  MPI_Info_set(hints, "no_locks", "true");
  const auto call =
      kind == WindowKind::shared ? MPI_Win_allocate_shared : MPI_Win_allocate;
  int status = MPI_SUCCESS;
  {
    const ReturningErrors returning(comm);
    status = call(static_cast<MPI_Aint>(size), 1, hints, comm,
                  static_cast<void *>(&base), &handle);
  }
  MPI_Info_free(&hints);
  if (holds_everywhere(comm, status == MPI_SUCCESS))
    return kind != WindowKind::shared || is_unified(handle);
  // A window that only some ranks have cannot be freed.
  handle = MPI_WIN_NULL;
  return false;
}

std::shared_ptr<HaloWindow> HaloWindow::open(WindowKind kind,
                                             Communicator &comm,
                                             const HaloPattern &pattern) {
  if (kind == WindowKind::one_sided && may_share_with_others(comm.handle()))
    return nullptr;
  std::size_t size = slot_alignment;
  for (const Shift &shift : pattern.shifts)
    size += room_for(shift);
  std::shared_ptr<HaloWindow> window;
  const bool has_memory = has_memory_for(
      [&] { window = std::make_shared<HaloWindow>(pattern.shifts.size()); });
  if (!holds_everywhere(comm.handle(), has_memory))
    return nullptr;
  const MPI_Comm members =
      kind == WindowKind::shared ? comm.node() : comm.handle();
  if (members == MPI_COMM_NULL ||
      !holds_everywhere(comm.handle(), window->allocate(kind, members, size)))
    return nullptr;

  std::memset(window->base, 0, size);
  std::size_t offset =
      -reinterpret_cast<std::uintptr_t>(window->base) % slot_alignment;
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
