#include "mpi/collectives/plan.hpp"

#include "mpi/support/agreement.hpp"

#include <apollo/mpi/collectives.hpp>

#include <cmath>

namespace apollo::mpi {
namespace detail::collectives {
namespace {

double work_of(const Shape &shape) {
  return static_cast<double>(std::max<MPI_Count>(shape.bytes, 1));
}

} // namespace

Plan::Plan(std::string name, MPI_Comm original, std::string forced,
           const Maker &make_operation)
    : name(std::move(name)), forced(std::move(forced)), comm(original) {
  require_same(comm.handle(), this->name, "the operation", this->name);
  engine = std::make_unique<Engine>(comm, make_operation(comm), this->forced);
  select_tuner();
}

Subject Plan::subject() const {
  const Operation &operation = engine->operation();
  Subject subject;
  subject.operation = name;
  for (const Algorithm &algorithm : operation.algorithms(forced))
    subject.alternatives.push_back(describe(algorithm, comm.size()));
  subject.ties_go_to_usual = true;
  subject.is_overlapped = is_overlapped;
  subject.tag = operation.tag();
  subject.sizes = {work_of(operation.shape())};
  subject.label = std::to_string(operation.shape().bytes) + " bytes";
  subject.forced = forced;
  return subject;
}

void Plan::select_tuner() {
  const std::pair key(std::ilogb(work_of(engine->operation().shape())),
                      is_overlapped);
  auto entry = tuners.find(key);
  if (entry == tuners.end()) {
    const auto prepare = [this](std::size_t algorithm) {
      return !engine || has_memory_for([&] {
        engine->prepare(algorithm, latest.is_in_place());
      });
    };
    const auto release = [this](std::size_t algorithm) {
      if (engine)
        engine->release(algorithm);
    };
    entry =
        tuners.try_emplace(key, comm, subject(), SetUp{prepare, release}).first;
  }
  tuner = &entry->second;
}

void Plan::require_idle() const {
  if (!engine)
    raise_here(name, "MPI has been finalised");
  if (engine->is_in_flight())
    raise_here(name, "start() has not been followed by wait()");
}

std::size_t Plan::begin(const Buffers &buffers, bool overlaps) {
  require_idle();
  const Shape &shape = engine->operation().shape();
  if (const char *fault = buffers.fault(shape))
    raise_here(name, fault);
  latest = buffers;
  if (overlaps != is_overlapped) {
    is_overlapped = overlaps;
    select_tuner();
  }
  if (Buffers::may_be_resident())
    buffers.fetch(shape);
  return tuner->begin();
}

void Plan::end() {
  const Shape &shape = engine->operation().shape();
  tuner->end(work_of(shape));
  if (Buffers::may_be_resident())
    latest.mark_received(shape);
}

/// The call is as the last one was, and nothing is to be done after it.
bool Plan::is_routine(const Buffers &buffers) const {
  return engine && !engine->is_in_flight() && !is_overlapped &&
         buffers.is_in_place() == latest.is_in_place() &&
         buffers.fault(engine->operation().shape()) == nullptr &&
         !Buffers::may_be_resident();
}

void Plan::run(Buffers buffers) {
  // A tail call, because returns are mispredicted after MPI's system calls.
  if (is_routine(buffers))
    if (const auto settled = tuner->pass(work_of(engine->operation().shape())))
      return engine->run(*settled, buffers);
  run_watched(buffers);
}

[[gnu::noinline]] void Plan::run_watched(Buffers buffers) {
  const std::size_t algorithm = begin(buffers, false);
  engine->run(algorithm, buffers);
  end();
}

void Plan::start(const Buffers &buffers) {
  const std::size_t algorithm = begin(buffers, true);
  engine->start(algorithm, buffers);
}

void Plan::wait() {
  if (!engine || !engine->is_in_flight())
    raise_here(name, "wait() has no start() before it");
  engine->wait();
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
