// Caliper's channels, each of which takes one kind of measurement.
#pragma once

#include "session/caliper/c_api.hpp"

#include <optional>

namespace apollo::runtime::caliper {

/// A channel of Apollo's own, which is never active. Caliper lists attributes
/// only in a channel's snapshot, and one taken from the application's channel
/// would restart its timers.
///
/// None before the first call outside of a parallel region, since Caliper
/// does not guard its list of channels against other threads.
std::optional<Id> snapshot_channel();

} // namespace apollo::runtime::caliper
