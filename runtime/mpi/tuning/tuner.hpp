// The choice among the alternatives of one operation, on which all ranks agree.
//
//   const std::size_t alternative = tuner.begin();
//   run(alternative);
//   tuner.end();
#pragma once

#include "mpi/support/communicator.hpp"
#include "mpi/tuning/preparations.hpp"
#include "mpi/tuning/subject.hpp"

#include <apollo/mpi/choice.hpp>

#include <memory>
#include <optional>

namespace apollo::mpi::detail {

/// All ranks of the communicator make the same calls in the same order. It
/// uses only MPI's collectives on it, so it takes no tags.
class Tuner {
public:
  /// Collective. The communicator must outlive it. Throws Error on all ranks if
  /// `subject.forced` differs among them, is unknown or cannot be provided.
  Tuner(Communicator &comm, Subject subject, SetUp set_up = {});
  Tuner(const Tuner &) = delete;
  Tuner &operator=(const Tuner &) = delete;
  /// Not collective, and safe after MPI_Finalize.
  ~Tuner();

  /// The prepared alternative that this call runs.
  std::size_t begin();
  /// Never communicates. Where calls differ in size, `work` is what their cost
  /// is roughly proportional to.
  void end(double work = 1);
  /// In place of both, before a settled call. If it gives nothing, it has done
  /// nothing.
  std::optional<std::size_t> pass(double work);

  Choice choice() const;
  /// The same on all its ranks, and no other tuner's.
  std::uint64_t identity() const;

private:
  struct State;
  std::shared_ptr<State> state;
};

} // namespace apollo::mpi::detail
