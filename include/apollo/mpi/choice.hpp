#pragma once

#include <apollo/detail/interface.hpp>

#include <string>

namespace apollo::mpi {
inline namespace APOLLO_INTERFACE {

/// Where the tuning of an operation stands. It is the same on all its ranks.
struct Choice {
  /// The one in use, or the best so far while the search goes on.
  std::string implementation;
  bool is_settled = false;
};

} // namespace APOLLO_INTERFACE
} // namespace apollo::mpi
