#pragma once

#include <apollo/detail/interface.hpp>

#include <stdexcept>

namespace apollo::mpi {
inline namespace APOLLO_INTERFACE {

/// A mistake in the arguments of a call. One that involves other ranks is
/// thrown on all of them with the same message, which names the rank at fault.
class APOLLO_EXPORT Error : public std::runtime_error {
public:
  using std::runtime_error::runtime_error;
};

} // namespace APOLLO_INTERFACE
} // namespace apollo::mpi
