// Lets build tools and compiler caches see that an object depends on the
// plugin. They cannot find it by a bare name, nor behind apollo-c++.
#pragma once

#include <optional>
#include <string>

namespace apollo {

/// The file that -fplugin opened. Nothing if that was not the loader.
std::optional<std::string> pathOfLoadedPlugin();

/// For the end of the predefines, from where they reach the output of -E. A
/// cache hashes that output, and watches each file that its markers name.
std::string lineMarkersForPlugin();

} // namespace apollo
