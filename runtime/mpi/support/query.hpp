#pragma once

namespace apollo::mpi::detail {

/// Calls an MPI function whose last argument is its result, and returns that.
template <class Result = int, class Function, class... Arguments>
Result query(Function function, Arguments... arguments) {
  Result result{};
  function(arguments..., &result);
  return result;
}

} // namespace apollo::mpi::detail
