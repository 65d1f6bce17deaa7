// What an operation tells its tuner about itself.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

namespace apollo::mpi::detail {

struct Alternative {
  /// What users force and history stores. No commas, equals signs or blanks.
  std::string name;
  /// A value for each attribute. Alternatives that share values are expected
  /// to cost alike. Not every combination has to exist.
  std::vector<std::string> attributes;
  /// Its expected cost over the usual one's. It only steers the search: one
  /// guessed to be very slow is tried late, and seldom or never. With an
  /// infinite guess it runs only if it is forced.
  double guess = 1;
};

/// The same on all ranks, but where it says otherwise.
struct Subject {
  /// Such as "halo" or "allreduce": its name in APOLLO_MPI and in history.
  std::string operation;
  std::vector<Alternative> alternatives;
  /// Runs when nothing is tuned. Every rank must be able to provide it.
  std::size_t usual = 0;
  /// Whether another has to be clearly faster to take the usual one's place.
  bool ties_go_to_usual = false;
  /// Whether the application computes between the begin and end of a call.
  bool is_overlapped = false;
  /// History compares only problems with the same tag. Rank 0's counts.
  std::string tag;
  /// Such as the bytes sent along each axis. Of each, the greatest over the
  /// ranks counts.
  std::vector<double> sizes;
  /// Tells it from others in the report, such as "64x32x32". Rank 0's counts.
  std::string label;
  /// The name of the alternative that the application asks for, if any.
  std::string forced;
};

} // namespace apollo::mpi::detail
