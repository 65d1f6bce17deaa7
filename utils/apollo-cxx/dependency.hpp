// Lets build tools and compiler caches see that an object depends on the
// plugin.
#pragma once

#include "process.hpp"

#include <filesystem>

namespace apollo::cxx {

/// Flags that list the plugin in the files that -MD and its like write.
Arguments plugin_in_dependencies(const std::filesystem::path &prefix);

/// Flags that put the plugin's path and hash into the output of -E.
Arguments plugin_in_line_markers(const std::filesystem::path &prefix);

} // namespace apollo::cxx
