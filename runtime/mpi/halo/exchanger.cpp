#include "mpi/halo/exchanger.hpp"

#include "data/residency/block_copy.hpp"
#include "mpi/support/agreement.hpp"
#include "mpi/support/offloading.hpp"
#include "mpi/support/unwinding.hpp"

#include <exception>
#include <utility>

namespace apollo::mpi::detail {
namespace {

Subject subject_of(const CheckedShape &shape) {
  Subject subject;
  subject.operation = halo_operation;
  for (const HaloImplementation &implementation : implementation_table())
    subject.alternatives.push_back(implementation.alternative);

  subject.tag = "cell=" + std::to_string(shape.cell_size);
  for (const HaloAxis &axis : shape.axes) {
    subject.tag += " " + std::to_string(axis.ranks) +
                   (axis.is_periodic ? "p" : "") + "/" +
                   std::to_string(axis.width);
    subject.label +=
        (subject.label.empty() ? "" : "x") + std::to_string(axis.extent);
    if (axis.has_neighbours() && axis.ranks > 1)
      subject.sizes.push_back(static_cast<double>(shape.face_size(axis)));
  }
  if (shape.corners)
    subject.tag += " corners";
  return subject;
}

} // namespace

Exchanger::Exchanger(MPI_Comm original, const HaloShape &given,
                     std::size_t element_size,
                     apollo::detail::BlockKernel kernel,
                     const std::string &forced)
    : comm(original), shape(check_shape(comm.handle(), given, element_size)),
      array_size(shape.bytes()), pattern(comm.handle(), shape), kernel(kernel),
      has_device_code(has_offloading()), forced(forced),
      resources(std::make_unique<Resources>(comm, pattern)),
      blocking(make_tuner(false)), latest(blocking.get()) {}

std::unique_ptr<Tuner> Exchanger::make_tuner(bool is_overlapped) {
  Subject subject = subject_of(shape);
  subject.is_overlapped = is_overlapped;
  // Where no cell leaves its rank, all implementations are the same.
  subject.forced = forced.empty() && pattern.shifts.empty()
                       ? subject.alternatives[subject.usual].name
                       : forced;
  TransportSet &all = resources->transports;
  return std::make_unique<Tuner>(
      comm, std::move(subject),
      SetUp{[&all](std::size_t index) { return all.prepare(index); },
            [&all](std::size_t index) { all.release(index); }});
}

HaloStaging &Exchanger::staging() {
  if (!resources->staging)
    resources->staging = std::make_unique<HaloStaging>(pattern);
  return *resources->staging;
}

void Exchanger::start(void *data, bool is_overlapped) {
  if (!resources)
    raise_here(halo_operation, "MPI has been finalised");
  if (pending)
    raise_here(halo_operation,
               "the last start() has had no wait(); arrays that are in flight "
               "together need a HaloExchange each");
  if (data == nullptr)
    raise_here(halo_operation, "the array is null");
  if (is_overlapped && !overlapped)
    overlapped = make_tuner(true);
  latest = is_overlapped ? overlapped.get() : blocking.get();

  const BlockedArray array{static_cast<std::byte *>(data), array_size, kernel};
  HaloField field = may_leave_host(array)
                        ? staging().load(array)
                        : HaloField{array.data, &resources->layout};
  const std::size_t implementation = latest->begin();
  // With datatypes, the halo arrives at any time. If the array became Resident
  // before wait(), a fetch could overwrite it.
  const bool may_lose_halo =
      is_overlapped && has_device_code && field.base == array.data &&
      implementation_table()[implementation].packing == PackingKind::datatype;
  run_or_fail_for_memory(halo_operation, [&] {
    if (may_lose_halo)
      field = staging().load(array);
    resources->transports.begin(implementation, field);
  });
  pending = {array, field, implementation};
  if (field.base == array.data)
    for (const BlockPair &wrap : pattern.wraps)
      runtime::copy_block(array.data, wrap.in, array.data, wrap.out);
}

void Exchanger::wait() {
  if (!pending)
    raise_here(halo_operation, "wait() without a start()");
  const auto [array, field, implementation] = *pending;
  pending.reset();
  resources->transports.finish(implementation, field);
  const bool is_blocking = latest == blocking.get();
  if (is_blocking)
    latest->end();
  if (field.base != array.data)
    staging().store(array);
  else if (!is_blocking && may_leave_host(array))
    staging().store_from_host(array); // It has become Resident since start().
  // With overlap, only some implementations may have needed the staging buffer.
  if (!is_blocking)
    latest->end();
}

void Exchanger::complete_pending() {
  if (!pending)
    return;
  const UnwindingDeadline deadline(halo_operation);
  wait();
}

bool Exchanger::shut_down() {
  complete_pending();
  if (!resources || !resources->transports.has_mpi_window())
    return true;
  // No region should go on tuning it.
  overlapped.reset();
  blocking.reset();
  const bool has_exception = std::uncaught_exceptions() != 0;
  none_is_unwinding = has_exception ? 0 : 1;
  MPI_Iallreduce(MPI_IN_PLACE, &none_is_unwinding, 1, MPI_INT, MPI_MIN,
                 comm.handle(), &agreement);
  if (has_exception)
    return false;
  MPI_Wait(&agreement, MPI_STATUS_IGNORE);
  return none_is_unwinding != 0;
}

void Exchanger::close() {
  complete_pending();
  MPI_Wait(&agreement, MPI_STATUS_IGNORE);
  resources.reset();
}

} // namespace apollo::mpi::detail
