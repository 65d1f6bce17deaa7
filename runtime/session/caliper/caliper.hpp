// Caliper, where the application links it: its attributes are features, and
// launches are regions in its profiles. Any thread may call all of this at any
// time; without Caliper it does nothing.
#pragma once

#include "support/feature_values.hpp"

#include <functional>
#include <optional>
#include <string>
#include <string_view>

namespace apollo::runtime::caliper {

/// The application has initialised Caliper, which Apollo never does, and has
/// not finalised it. Costs one call.
bool is_in_use();

/// Some channel is active, so each launch belongs in a Region. Caliper gives no
/// notice when this changes, and asking looks through its channels. Before
/// Caliper 2.12 it cannot be told, and the answer is yes.
bool is_profiling();

/// Calls `visit` once for each attribute that is set for the calling thread or
/// the process. Nested regions come as one path, "main/step/hydro".
void for_each_attribute(
    const std::function<void(std::string_view name, FeatureValue)> &visit);

/// The value that `for_each_attribute` gives for `name`, if any.
std::optional<FeatureValue> attribute(const std::string &name);

/// While it lives, the calling thread is in the region `kernel`, and within
/// that in `variant`. Both strings are copied.
class Region {
public:
  Region(const char *kernel, const char *variant);
  Region(const Region &) = delete;
  Region &operator=(const Region &) = delete;
  ~Region();

private:
  bool is_open;
};

} // namespace apollo::runtime::caliper
