// The part of NVIDIA's driver API that the runtime uses. It is declared here,
// so that building Apollo needs no CUDA.
#pragma once

#include <cstddef>
#include <cstdint>

namespace apollo::runtime::cuda {

using Status = int;
inline constexpr Status success = 0;
inline constexpr Status out_of_memory = 2;
inline constexpr Status no_device = 100;
inline constexpr Status not_found = 500;
inline constexpr Status out_of_resources = 701;
inline constexpr Status not_supported = 801;

using Address = std::uintptr_t;
using Context = struct OpaqueContext *;
using Event = struct OpaqueEvent *;
using Function = struct OpaqueFunction *;
using Module = struct OpaqueModule *;
using Stream = struct OpaqueStream *;

// Each call has its name, the suffix of its symbol, its parameters, and these
// as arguments. libomptarget's own calls of the first kind go to our hooks.
// clang-format off
#define APOLLO_HOOKED_DRIVER_CALLS(X)                                          \
  X(cuCtxEnablePeerAccess, , (Context peer, unsigned flags), (peer, flags))    \
  X(cuCtxGetLimit, , (std::size_t *value, int limit), (value, limit))          \
  X(cuCtxSetCurrent, , (Context context), (context))                           \
  X(cuCtxSetLimit, , (int limit, std::size_t value), (limit, value))           \
  X(cuDeviceGet, , (int *device, int ordinal), (device, ordinal))              \
  X(cuDeviceGetAttribute, , (int *value, int attribute, int device),           \
    (value, attribute, device))                                                \
  X(cuDeviceGetCount, , (int *count), (count))                                 \
  X(cuDevicePrimaryCtxGetState, , (int device, unsigned *flags, int *active),  \
    (device, flags, active))                                                   \
  X(cuDevicePrimaryCtxRetain, , (Context *context, int device),                \
    (context, device))                                                         \
  X(cuEventCreate, , (Event *event, unsigned flags), (event, flags))           \
  X(cuEventRecord, , (Event event, Stream stream), (event, stream))            \
  X(cuEventSynchronize, , (Event event), (event))                              \
  X(cuFuncGetAttribute, , (int *value, int attribute, Function function),      \
    (value, attribute, function))                                              \
  X(cuInit, , (unsigned flags), (flags))                                       \
  X(cuLaunchKernel, ,                                                          \
    (Function function, unsigned gx, unsigned gy, unsigned gz, unsigned bx,    \
     unsigned by, unsigned bz, unsigned shared, Stream stream,                 \
     void **parameters, void **extra),                                         \
    (function, gx, gy, gz, bx, by, bz, shared, stream, parameters, extra))     \
  X(cuMemAlloc, _v2, (Address *memory, std::size_t size), (memory, size))      \
  X(cuMemFree, _v2, (Address memory), (memory))                                \
  X(cuMemcpyDtoDAsync, _v2,                                                    \
    (Address to, Address from, std::size_t size, Stream stream),               \
    (to, from, size, stream))                                                  \
  X(cuMemcpyDtoHAsync, _v2,                                                    \
    (void *to, Address from, std::size_t size, Stream stream),                 \
    (to, from, size, stream))                                                  \
  X(cuMemcpyHtoDAsync, _v2,                                                    \
    (Address to, const void *from, std::size_t size, Stream stream),           \
    (to, from, size, stream))                                                  \
  X(cuMemcpyPeerAsync, ,                                                       \
    (Address to, Context there, Address from, Context here, std::size_t size,  \
     Stream stream),                                                           \
    (to, there, from, here, size, stream))                                     \
  X(cuModuleGetFunction, ,                                                     \
    (Function *function, Module module, const char *name),                     \
    (function, module, name))                                                  \
  X(cuModuleGetGlobal, _v2,                                                    \
    (Address *address, std::size_t *size, Module module, const char *name),    \
    (address, size, module, name))                                             \
  X(cuModuleLoadDataEx, ,                                                      \
    (Module *module, const void *image, unsigned count, int *options,          \
     void **values),                                                           \
    (module, image, count, options, values))                                   \
  X(cuStreamCreate, , (Stream *stream, unsigned flags), (stream, flags))       \
  X(cuStreamQuery, , (Stream stream), (stream))                                \
  X(cuStreamSynchronize, , (Stream stream), (stream))                          \
  X(cuStreamWaitEvent, , (Stream stream, Event event, unsigned flags),         \
    (stream, event, flags))

#define APOLLO_OTHER_DRIVER_CALLS(X)                                           \
  X(cuCtxGetCurrent, , (Context *context), (context))                          \
  X(cuCtxSynchronize, , (), ())                                                \
  X(cuDevicePrimaryCtxRelease, _v2, (int device), (device))                    \
  X(cuDevicePrimaryCtxSetFlags, _v2, (int device, unsigned flags),             \
    (device, flags))                                                           \
  X(cuDriverGetVersion, , (int *version), (version))                           \
  X(cuGetErrorString, , (Status status, const char **text), (status, text))    \
  X(cuMemAllocHost, _v2, (void **memory, std::size_t size), (memory, size))    \
  X(cuMemFreeHost, , (void *memory), (memory))                                 \
  X(cuMemGetInfo, _v2, (std::size_t *free, std::size_t *total), (free, total)) \
  X(cuPointerGetAttributes, ,                                                  \
    (unsigned count, const int *attributes, void **values, Address pointer),   \
    (count, attributes, values, pointer))
// clang-format on

// NOLINTBEGIN(bugprone-macro-parentheses,readability-identifier-naming)
struct Driver {
#define APOLLO_MEMBER(name, suffix, parameters, arguments)                     \
  Status(*name) parameters;
  APOLLO_HOOKED_DRIVER_CALLS(APOLLO_MEMBER)
  APOLLO_OTHER_DRIVER_CALLS(APOLLO_MEMBER)
#undef APOLLO_MEMBER
};
// NOLINTEND(bugprone-macro-parentheses,readability-identifier-naming)

/// Of the `const Driver *` to which the shim passes its calls.
inline constexpr const char *hooks_symbol = "apollo_cuda_hooks";

} // namespace apollo::runtime::cuda
