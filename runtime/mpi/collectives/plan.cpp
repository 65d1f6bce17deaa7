#include "mpi/collectives/plan.hpp"

#include <cmath>

namespace apollo::mpi {
namespace detail::collectives {
namespace {

double work_of(const BufferLayout &layout) {
  return static_cast<double>(std::max<MPI_Count>(layout.bytes, 1));
}

} // namespace

Plan::Plan(std::unique_ptr<Operation> operation, std::string forced)
    : name(operation->name), forced(std::move(forced)),
      comm(operation->communicator),
      executor(std::make_unique<Executor>(std::move(operation), this->forced)) {
  select_tuner();
}

Subject Plan::subject() const {
  const Operation &operation = *executor->operation;
  Subject subject;
  subject.operation = name;
  for (const Algorithm &algorithm : operation.algorithms(forced))
    subject.alternatives.push_back(describe(algorithm, comm->size()));
  subject.ties_go_to_usual = true;
  subject.is_overlapped = is_overlapped;
  subject.tag = operation.tag;
  subject.sizes = {work_of(operation.layout)};
  subject.label = std::to_string(operation.layout.bytes) + " bytes";
  subject.forced = forced;
  return subject;
}

void Plan::select_tuner() {
  const std::pair key(std::ilogb(work_of(executor->operation->layout)),
                      is_overlapped);
  auto entry = tuners.find(key);
  if (entry == tuners.end()) {
    const auto prepare = [this](std::size_t algorithm) {
      return !executor || has_memory_for([&] {
        executor->prepare(algorithm, latest.is_in_place());
      });
    };
    const auto release = [this](std::size_t algorithm) {
      if (executor)
        executor->release(algorithm);
    };
    entry = tuners.try_emplace(key, *comm, subject(), SetUp{prepare, release})
                .first;
  }
  tuner = &entry->second;
}

void Plan::require_idle() const {
  if (!executor)
    raise_here(name, "MPI has been finalised");
  if (executor->is_in_flight())
    raise_here(name, "start() has not been followed by wait()");
}

std::size_t Plan::begin(const Buffers &buffers, bool overlaps) {
  require_idle();
  const BufferLayout &layout = executor->operation->layout;
  if (const char *error = buffers.error(layout))
    raise_here(name, error);
  latest = buffers;
  if (overlaps != is_overlapped) {
    is_overlapped = overlaps;
    select_tuner();
  }
  if (Buffers::may_be_resident())
    buffers.fetch(layout);
  return tuner->begin();
}

void Plan::end() {
  const BufferLayout &layout = executor->operation->layout;
  tuner->end(work_of(layout));
  if (Buffers::may_be_resident())
    latest.mark_received(layout);
}

/// The call is as the last one was, and nothing is to be done after it.
bool Plan::can_take_fast_path(const Buffers &buffers) const {
  return executor && !executor->is_in_flight() && !is_overlapped &&
         buffers.is_in_place() == latest.is_in_place() &&
         buffers.error(executor->operation->layout) == nullptr &&
         !Buffers::may_be_resident();
}

void Plan::run(Buffers buffers) {
  // A tail call, because returns are mispredicted after MPI's system calls.
  if (can_take_fast_path(buffers))
    if (const auto settled = tuner->pass(work_of(executor->operation->layout)))
      return executor->run(*settled, buffers);
  run_with_tuning(buffers);
}

[[gnu::noinline]] void Plan::run_with_tuning(Buffers buffers) {
  const std::size_t algorithm = begin(buffers, false);
  executor->run(algorithm, buffers);
  end();
}

void Plan::start(const Buffers &buffers) {
  const std::size_t algorithm = begin(buffers, true);
  executor->start(algorithm, buffers);
}

void Plan::wait() {
  if (!executor || !executor->is_in_flight())
    raise_here(name, "wait() has no start() before it");
  executor->wait();
  end();
}

} // namespace detail::collectives

Collective::Collective(std::unique_ptr<detail::collectives::Plan> plan)
    : state(std::move(plan)) {}
Collective::Collective(Collective &&other) noexcept = default;
Collective &Collective::operator=(Collective &&other) noexcept = default;
Collective::~Collective() = default;

detail::collectives::Plan &Collective::plan() const {
  if (state == nullptr)
    detail::raise_here("collective", "the plan has been moved from");
  return *state;
}

void Collective::operator()(const void *sendbuf, void *recvbuf) {
  plan().run({sendbuf, recvbuf});
}

void Collective::start(const void *sendbuf, void *recvbuf) {
  plan().start({sendbuf, recvbuf});
}

void Collective::wait() { plan().wait(); }

Choice Collective::choice() const { return plan().choice(); }

} // namespace apollo::mpi
