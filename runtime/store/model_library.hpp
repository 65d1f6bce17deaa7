// A compiled model. `image` is the content of the file `path`.
#pragma once

#include "store/loaded_model.hpp"

#include <string>
#include <string_view>

namespace apollo::runtime {

inline constexpr const char *model_symbol = "apollo_model_1";

bool is_elf(std::string_view image);

/// Throws unless this is a whole library for this processor that defines
/// `model_symbol`, and has no checksum or the right one. dlopen trusts its
/// file: it dies of a short one, and runs a foreign one's constructors.
void check_model_image(const std::string &path, std::string_view image);

/// The library stays loaded for the life of the process.
LoadedModel load_model_library(const std::string &path, std::string_view image);

} // namespace apollo::runtime
