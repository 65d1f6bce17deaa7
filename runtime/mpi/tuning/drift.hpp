// When a settled choice is checked, and whether its cost has drifted.
#pragma once

#include "mpi/tuning/plan.hpp"

#include <cstdint>
#include <optional>

namespace apollo::mpi::detail {

class DriftWatch {
public:
  static constexpr std::uint64_t first_interval = 2000;
  static constexpr std::uint64_t longest_interval = 32'000;

  /// A search or a challenge has ended on a winner with this cost.
  void settle(const Combination &winner, double cost);
  /// Takes the cost that a check found. One check may have met a disturbance,
  /// so it takes two in a row to say that it has drifted.
  bool has_drifted(double cost);

  /// The calls until the next check, whose set-up takes as long as so many.
  std::uint64_t quiet_calls(double set_up_calls) const;

private:
  Combination settled_on;
  std::optional<double> reference;
  std::uint64_t interval = first_interval;
  bool is_suspicious = false;
};

} // namespace apollo::mpi::detail
