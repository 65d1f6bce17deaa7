#include "mpi/collectives/engine.hpp"

#include "mpi/support/agreement.hpp"
#include "mpi/support/unwinding.hpp"

namespace apollo::mpi::detail::collectives {

Engine::Engine(const Communicator &comm, std::unique_ptr<Operation> operation,
               const std::string &forced)
    : comm(comm.handle()), subject(std::move(operation)),
      runner(comm, subject->combiner()) {
  for (const Algorithm &algorithm : subject->algorithms(forced))
    entries.push_back({algorithm, {}});
}

Engine::~Engine() {
  if (!is_in_flight())
    return;
  const UnwindingDeadline deadline(subject->name());
  wait();
}

void Engine::write_program(Entry &entry, bool is_in_place) {
  std::unique_ptr<Program> &kept = entry.programs[is_in_place ? 1 : 0];
  const Shape &shape = subject->shape();
  if (kept != nullptr ||
      (is_in_place ? shape.in_place_fault : shape.separate_fault) != nullptr)
    return;
  auto program = std::make_unique<Program>();
  subject->write(*program, entry.algorithm, is_in_place);
  program->wait();
  runner.make_room(*program);
  kept = std::move(program);
}

void Engine::prepare(std::size_t algorithm, bool is_in_place) {
  Entry &entry = entries[algorithm];
  // Scratch memory must stay where it is during a call.
  if (entry.algorithm.method == Method::library || is_in_flight())
    return;
  write_program(entry, is_in_place);
  // One rank may change to the other kind of call without the others knowing.
  if (!subject->needs_copy_in_place())
    write_program(entry, !is_in_place);
}

const Program *Engine::program_of(std::size_t algorithm, bool is_in_place) {
  const Entry &entry = entries[algorithm];
  const Program *program = entry.programs[is_in_place ? 1 : 0].get();
  return program != nullptr || entry.algorithm.method == Method::library
             ? program
             : agree_on_program(algorithm, is_in_place);
}

/// After a reshape, or when another tuner has released the algorithm, all ranks
/// lack the program. If one has no memory for it, all take the first other one.
[[gnu::noinline]] const Program *Engine::agree_on_program(std::size_t algorithm,
                                                          bool is_in_place) {
  for (std::size_t next = 0; next <= entries.size(); ++next) {
    const std::size_t candidate = next == 0 ? algorithm : next - 1;
    Entry &entry = entries[candidate];
    const auto &program = entry.programs[is_in_place ? 1 : 0];
    if (program != nullptr || entry.algorithm.method == Method::library)
      return program.get();
    if (entry.is_refused)
      continue;
    if (holds_everywhere(
            comm, has_memory_for([&] { prepare(candidate, is_in_place); })))
      return program.get();
    entry.is_refused = true;
    release(candidate);
  }
  fail_for_memory(subject->name());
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
    entry = {entry.algorithm, {}};
}

void Engine::run(std::size_t algorithm, Buffers buffers) {
  const Program *program = program_of(algorithm, buffers.is_in_place());
  if (program == nullptr)
    return subject->call_library(buffers.send, buffers.receive, nullptr);
  runner.load(*program, buffers.send, buffers.receive);
  runner.finish();
}

void Engine::start(std::size_t algorithm, const Buffers &given) {
  const Program *program = program_of(algorithm, given.is_in_place());
  const Buffers buffers = staging.begin(*subject, given);
  if (program == nullptr) {
    subject->call_library(buffers.send, buffers.receive, &library_request);
    flight = Flight::library;
    return;
  }
  runner.load(*program, buffers.send, buffers.receive);
  runner.run_ahead();
  flight = Flight::program;
}

void Engine::wait() {
  if (flight == Flight::library)
    MPI_Wait(&library_request, MPI_STATUS_IGNORE);
  else if (flight == Flight::program)
    runner.finish();
  flight = Flight::none;
  staging.end(*subject);
}

} // namespace apollo::mpi::detail::collectives
