#pragma once

#include <cstdint>
#include <string>

namespace apollo::tune {

/// Of one run of the command.
struct RunOutcome {
  enum class Kind : std::uint8_t {
    measured,
    failed,
    timed_out,
    not_started,
  };
  Kind kind = Kind::measured;
  /// The cost, or for a run that timed out the seconds that it had.
  double number = 0;
  std::string cause; ///< Unless it was measured.
};

} // namespace apollo::tune
