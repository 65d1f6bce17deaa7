#include "mpi/collectives/engine.hpp"

#include "mpi/support/agreement.hpp"
#include "mpi/support/unwinding.hpp"

namespace apollo::mpi::detail::collectives {

Engine::Engine(const Communicator &comm, std::unique_ptr<Operation> operation)
    : subject(std::move(operation)), runner(comm, subject->reduction()) {
  for (const Algorithm &algorithm : subject->algorithms())
    entries.push_back({algorithm, {}});
}

Engine::~Engine() {
  if (!is_in_flight())
    return;
  const UnwindingDeadline deadline(subject->name());
  wait();
}

const Program &Engine::program_of(Entry &entry, bool is_in_place) {
  std::unique_ptr<Program> &kept = entry.programs[is_in_place ? 1 : 0];
  if (kept == nullptr) {
    auto program = std::make_unique<Program>();
    subject->write(*program, entry.algorithm, is_in_place);
    program->wait();
    runner.make_room(*program);
    kept = std::move(program);
  }
  return *kept;
}

void Engine::prepare(std::size_t algorithm, bool is_in_place) {
  Entry &entry = entries[algorithm];
  // Scratch memory must stay where it is during a call.
  if (entry.algorithm.method != Method::library && !is_in_flight())
    program_of(entry, is_in_place);
}

void Engine::release(std::size_t algorithm) {
  if (is_in_flight())
    return;
  entries[algorithm].programs = {};
  std::size_t needed = 0;
  for (const Entry &entry : entries)
    for (const auto &program : entry.programs)
      if (program != nullptr)
        needed = std::max(needed, program->scratch_size());
  runner.shrink_to(needed);
}

void Engine::forget_programs() {
  for (Entry &entry : entries)
    entry.programs = {};
}

void Engine::run(std::size_t algorithm, Buffers buffers) {
  Entry &entry = entries[algorithm];
  if (entry.algorithm.method == Method::library)
    return subject->call_library(buffers.send, buffers.receive, nullptr);
  run_or_fail_for_memory(subject->name(), [&] {
    runner.load(program_of(entry, buffers.is_in_place()), buffers.send,
                buffers.receive);
    runner.finish();
  });
}

void Engine::start(std::size_t algorithm, const Buffers &buffers) {
  Entry &entry = entries[algorithm];
  if (entry.algorithm.method == Method::library) {
    subject->call_library(buffers.send, buffers.receive, &library_request);
    flight = Flight::library;
    return;
  }
  run_or_fail_for_memory(subject->name(), [&] {
    runner.load(program_of(entry, buffers.is_in_place()), buffers.send,
                buffers.receive);
    runner.run_ahead();
  });
  flight = Flight::program;
}

void Engine::wait() {
  if (flight == Flight::library)
    MPI_Wait(&library_request, MPI_STATUS_IGNORE);
  else if (flight == Flight::program)
    runner.finish();
  flight = Flight::none;
}

} // namespace apollo::mpi::detail::collectives
