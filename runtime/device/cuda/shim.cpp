// A library that calls itself libcuda.so. Once it is loaded, that is what
// libomptarget gets when it asks the loader for that name. The calls that are
// defined here go to the runtime's hooks. The loader finds all others in the
// driver, libcuda.so.1, on which this library depends.
#include "device/cuda/driver_api.hpp"

using namespace apollo::runtime::cuda;

// NOLINTBEGIN(bugprone-macro-parentheses,readability-identifier-naming)
extern "C" {

const Driver *apollo_cuda_hooks = nullptr;

#define APOLLO_FORWARD(name, suffix, parameters, arguments)                    \
  Status name##suffix parameters { return apollo_cuda_hooks->name arguments; }
APOLLO_HOOKED_DRIVER_CALLS(APOLLO_FORWARD)
#undef APOLLO_FORWARD
}
// NOLINTEND(bugprone-macro-parentheses,readability-identifier-naming)
