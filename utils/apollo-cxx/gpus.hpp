// Which GPUs to build for, and the flags that their toolkits need.
#pragma once

#include "request.hpp"

namespace apollo::cxx {

/// The names of those that the user asked for. With no target named, those of
/// this machine that can be built for; each other one gets a warning.
std::set<std::string> choose_gpus(const Request &request);

/// For `gpus`, and for those in Clang's own flags. Throws if CUDA is missing.
Arguments toolkit_flags(std::set<std::string> gpus, const Request &request);

/// The option --cuda-path, or nothing if there is no usable toolkit.
Arguments cuda_path_if_any(const Request &request);

} // namespace apollo::cxx
