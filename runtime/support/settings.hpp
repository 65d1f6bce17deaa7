// The environment variables that steer the runtime.
#pragma once

#include "support/pins.hpp"

#include <array>
#include <cstdint>
#include <string>

namespace apollo::runtime {

enum class Mode : std::uint8_t { tune, record, model, off };
inline constexpr std::array mode_names{"tune", "record", "model", "off"};
enum class Check : std::uint8_t { none, strict_device, results };

struct Settings {
  /// Whether launches are counted and timed.
  bool takes_profile() const { return report || !profile_folder.empty(); }

  Mode mode = Mode::tune;
  Pins pins;
  /// Absolute, in case the application changes its directory. May be empty.
  std::string folder;
  std::string profile_folder; ///< Likewise.
  std::string model;
  bool report = false;
  bool offload_is_mandatory = false;
  bool offload_is_disabled = false;
};

/// Read once. A value that makes no sense gets a warning and the default.
const Settings &settings();

/// Reads OMP_TARGET_OFFLOAD alone, before `main` can have set the others.
bool offload_is_disabled();
/// Reads APOLLO_RESIDENCY, likewise.
bool residency_is_automatic();
/// Reads APOLLO_CHECK, which takes effect long before the others are read.
Check requested_check();
/// Whether the program runs on the strict device. Set once, at start-up.
inline bool is_checking = false;
/// Likewise, whether launches are compared with the serial loop.
inline bool is_checking_results = false;
/// Those taken under a check mean nothing, and are not saved.
inline bool times_are_real() { return !is_checking && !is_checking_results; }

} // namespace apollo::runtime
