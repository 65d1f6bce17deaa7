// Runs an operation by any of its algorithms, and keeps their programs.
#pragma once

#include "mpi/collectives/staged_result.hpp"

namespace apollo::mpi::detail::collectives {

/// An algorithm is known by its place in the operation's list.
class Engine {
public:
  Engine(const Communicator &comm, std::unique_ptr<Operation> operation,
         const std::string &forced);
  /// Completes a call that is in flight, as MPI is using the scratch memory.
  ~Engine();

  Operation &operation() const { return *subject; }
  bool is_in_flight() const { return flight != Flight::none; }

  /// All ranks call these three together, and release an algorithm that one has
  /// no memory for. Only the first may throw std::bad_alloc.
  void prepare(std::size_t algorithm, bool is_in_place);
  void release(std::size_t algorithm);
  /// For when the operation's shape has changed.
  void forget_programs();

  void run(std::size_t algorithm, Buffers buffers);
  void start(std::size_t algorithm, const Buffers &given);
  void wait();

private:
  enum class Flight : std::uint8_t { none, library, program };
  struct Entry {
    Algorithm algorithm;
    /// With separate buffers, and in place.
    std::array<std::unique_ptr<Program>, 2> programs;
    /// Whether some rank had no memory for it during a call.
    bool is_refused = false;
  };

  /// Null for the library's algorithm.
  const Program *program_of(std::size_t algorithm, bool is_in_place);
  const Program *agree_on_program(std::size_t algorithm, bool is_in_place);
  void write_program(Entry &entry, bool is_in_place);

  MPI_Comm comm;
  std::unique_ptr<Operation> subject;
  std::vector<Entry> entries;
  Runner runner;
  StagedResult staging;
  Flight flight = Flight::none;
  MPI_Request library_request = MPI_REQUEST_NULL;
};

} // namespace apollo::mpi::detail::collectives
