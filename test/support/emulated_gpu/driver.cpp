// A stand-in for libcuda.so.1, for the real libomptarget and Apollo to drive.
//
// It is as strict as the driver's manual allows. A call needs a context, a
// handle must be of that context, and work in a stream is done only when it is
// waited for.
#include "grid.hpp"
#include "machine.hpp"
#include "memory.hpp"
#include "module.hpp"

#include <dlfcn.h>

#include <chrono>
#include <cstring>
#include <functional>
#include <map>
#include <mutex>
#include <utility>
#include <vector>

namespace emulated_gpu {
namespace {

struct Context {
  int gpu = 0;
  int references = 0;
  /// After a kernel has failed, so does every call.
  Status failure = success;
};

/// A stream, or an event.
struct Queue {
  Context *context;
  std::vector<std::function<void()>> work;
};

auto &driver_mutex = *new std::mutex;
auto &contexts = *new std::map<int, Context>;
auto &queues = *new std::map<const void *, Queue>;
thread_local Context *current = nullptr;

Status status_of_context() {
  return current != nullptr && current->references != 0 ? current->failure
                                                        : invalid_context;
}

bool exists(int gpu) {
  return static_cast<std::size_t>(gpu) < machine().architectures.size();
}

Status create_queue(void **handle) {
  *handle = new char;
  queues[*handle] = {current, {}};
  return success;
}

Status enqueue(void *stream, std::function<void()> work) {
  const auto found = queues.find(stream);
  if (found == queues.end() || found->second.context != current)
    return invalid_handle;
  found->second.work.push_back(std::move(work));
  return success;
}

Status finish(Queue &queue) {
  for (const auto &work : std::exchange(queue.work, {}))
    if (queue.context->failure == success)
      work();
  return queue.context->failure;
}

Status finish(void *stream) {
  const auto found = queues.find(stream);
  return found != queues.end() ? finish(found->second) : invalid_handle;
}

Status finish_all() {
  for (auto &[handle, queue] : queues)
    finish(queue);
  return success;
}

bool is_pinned(const void *address, std::size_t size) {
  const Region *region = region_around(address, size);
  return region != nullptr && region->space == Space::pinned;
}

bool is_on_gpu(const void *address, std::size_t size) {
  const Region *region = region_around(address, size);
  return region != nullptr && region->space != Space::pinned;
}

void cross_link(void *to, const void *from, std::size_t size) {
  const double rate = machine().link_bytes_per_second;
  if (rate == 0) {
    std::memcpy(to, from, size);
    return;
  }
  const auto end =
      std::chrono::steady_clock::now() +
      std::chrono::duration<double>(static_cast<double>(size) / rate);
  while (std::chrono::steady_clock::now() < end) {
  }
}

int attribute_of(int gpu, int attribute) {
  const int architecture = machine().architectures[gpu];
  const std::map<int, int> values{
      {2, most_threads},                       // MAX_BLOCK_DIM_X
      {5, 2147483647},                         // MAX_GRID_DIM_X
      {10, warp_size},                         // WARP_SIZE
      {16, 132},                               // MULTIPROCESSOR_COUNT
      {39, 2048},                              // MAX_THREADS_PER_MULTIPROCESSOR
      {75, architecture / 10},                 // COMPUTE_CAPABILITY_MAJOR
      {76, architecture % 10},                 // COMPUTE_CAPABILITY_MINOR
      {88, machine().reaches_pageable_memory}, // PAGEABLE_MEMORY_ACCESS
  };
  const auto found = values.find(attribute);
  return found != values.end() ? found->second : 0;
}

} // namespace

#define ENTER                                                                  \
  const std::lock_guard lock(driver_mutex);                                    \
  if (const Status planned = planned_status(__func__))                         \
  return planned
#define ENTER_CONTEXT                                                          \
  ENTER;                                                                       \
  if (const Status status = status_of_context())                               \
  return status

// NOLINTBEGIN(readability-identifier-naming)

EXPORT Status cuInit(unsigned) {
  ENTER;
  return machine().architectures.empty() ? no_device : success;
}

EXPORT Status cuGetErrorString(int status, const char **text) {
  static const auto &texts = *new std::map<int, const char *>{
      {out_of_memory, "out of memory"},
      {46, "CUDA-capable device(s) is/are busy or unavailable"},
      {no_device, "no CUDA-capable device is detected"},
      {200, "device kernel image is invalid"},
      {not_found, "named symbol not found"},
      {launch_failed, "unspecified launch failure"}};
  const auto found = texts.find(status);
  *text = found != texts.end() ? found->second : "emulated failure";
  return success;
}

EXPORT Status cuDriverGetVersion(int *version) {
  ENTER;
  *version = 12090;
  return success;
}

EXPORT Status cuDeviceGetCount(int *count) {
  ENTER;
  *count = static_cast<int>(machine().architectures.size());
  return success;
}

EXPORT Status cuDeviceGet(int *gpu, int ordinal) {
  ENTER;
  *gpu = ordinal;
  return exists(ordinal) ? success : invalid_device;
}

EXPORT Status cuDeviceGetAttribute(int *value, int attribute, int gpu) {
  ENTER;
  if (!exists(gpu))
    return invalid_device;
  *value = attribute_of(gpu, attribute);
  return success;
}

// Contexts

EXPORT Status cuDevicePrimaryCtxGetState(int gpu, unsigned *flags,
                                         int *is_active) {
  ENTER;
  *flags = 0;
  *is_active = contexts[gpu].references != 0 ? 1 : 0;
  return success;
}

EXPORT Status cuDevicePrimaryCtxSetFlags_v2(int, unsigned) {
  ENTER;
  return success;
}

EXPORT Status cuDevicePrimaryCtxRetain(Context **context, int gpu) {
  ENTER;
  if (!exists(gpu))
    return invalid_device;
  *context = &contexts[gpu];
  (*context)->gpu = gpu;
  counts.contexts += (*context)->references++ == 0 ? 1 : 0;
  return success;
}

EXPORT Status cuDevicePrimaryCtxRelease_v2(int gpu) {
  ENTER;
  if (contexts[gpu].references == 0)
    fail("a context is released more often than it was retained");
  --contexts[gpu].references;
  return success;
}

EXPORT Status cuCtxSetCurrent(Context *context) {
  ENTER;
  bool is_known = context == nullptr;
  for (const auto &[gpu, known] : contexts)
    is_known |= context == &known;
  if (!is_known)
    return invalid_context;
  current = context;
  return success;
}

EXPORT Status cuCtxGetCurrent(Context **context) {
  ENTER;
  *context = current;
  return success;
}

EXPORT Status cuCtxGetLimit(std::size_t *value, int) {
  ENTER_CONTEXT;
  *value = 1024;
  return success;
}

EXPORT Status cuCtxSetLimit(int, std::size_t) {
  ENTER_CONTEXT;
  return success;
}

EXPORT Status cuDeviceCanAccessPeer(int *can, int, int) {
  ENTER;
  *can = 0;
  return success;
}

// Modules and kernels

EXPORT Status cuModuleLoadDataEx(void **module, const void *image, unsigned,
                                 void *, void *) {
  ENTER_CONTEXT;
  const int own = machine().architectures[current->gpu];
  const int wanted = architecture_of(image);
  if (wanted / 10 != own / 10 || wanted > own)
    return no_binary_for_gpu;
  *module = load_module(image, current->gpu);
  return success;
}

EXPORT Status cuModuleUnload(void *) {
  ENTER_CONTEXT;
  return success;
}

EXPORT Status cuModuleGetFunction(void **function, void *module,
                                  const char *name) {
  ENTER_CONTEXT;
  *function = dlsym(module, name);
  return *function != nullptr ? success : not_found;
}

EXPORT Status cuModuleGetGlobal_v2(void **address, std::size_t *size,
                                   void *module, const char *name) {
  ENTER_CONTEXT;
  *address = dlsym(module, name);
  if (*address == nullptr)
    return not_found;
  *size = size_of_symbol(*address);
  return success;
}

EXPORT Status cuFuncGetAttribute(int *value, int, void *function) {
  ENTER_CONTEXT;
  *value = most_threads;
  return is_on_gpu(function, 1) ? success : invalid_handle;
}

EXPORT Status cuLaunchKernel(void *function, unsigned blocks, unsigned,
                             unsigned, unsigned threads, unsigned, unsigned,
                             unsigned, void *stream, void **, void **extra) {
  ENTER_CONTEXT;
  const Region *module = region_around(function, 1);
  if (module == nullptr || module->gpu != current->gpu)
    return invalid_handle;
  Grid grid{function, {}, blocks, threads, current->gpu};
  const std::size_t size = *static_cast<std::size_t *>(extra[3]);
  if (size > sizeof grid.arguments)
    fail("a kernel has more arguments than are emulated");
  if (blocks == 0 || threads == 0 || threads > most_threads)
    return invalid_value;
  std::memcpy(grid.arguments.data(), extra[1], size);
  return enqueue(stream, [grid, context = current] {
    ++counts.launches;
    if (machine().link_bytes_per_second == 0 && !run(grid))
      context->failure = launch_failed;
  });
}

// Memory

EXPORT Status cuMemAlloc_v2(void **memory, std::size_t size) {
  ENTER_CONTEXT;
  ++counts.allocations;
  *memory = allocate(Space::allocated, current->gpu, size);
  return *memory != nullptr ? success : out_of_memory;
}

EXPORT Status cuMemFree_v2(void *memory) {
  ENTER_CONTEXT;
  finish_all();
  if (!release(Space::allocated, memory))
    fail("cuMemFree is given what cuMemAlloc did not return");
  return success;
}

EXPORT Status cuMemAllocHost_v2(void **memory, std::size_t size) {
  ENTER_CONTEXT;
  counts.pinned_bytes += size;
  *memory = allocate(Space::pinned, current->gpu, size);
  return *memory != nullptr ? success : out_of_memory;
}

EXPORT Status cuMemFreeHost(void *memory) {
  ENTER_CONTEXT;
  finish_all();
  return release(Space::pinned, memory) ? success : invalid_value;
}

EXPORT Status cuMemGetInfo_v2(std::size_t *free, std::size_t *total) {
  ENTER_CONTEXT;
  *total = machine().memory;
  *free = *total - bytes_in_use(Space::allocated, current->gpu);
  return success;
}

/// No failure is planned for it, as it has no effect.
EXPORT Status cuPointerGetAttributes(unsigned count, const int *attributes,
                                     void **values, const void *pointer) {
  const std::lock_guard lock(driver_mutex);
  const Region *found = region_around(pointer, 1);
  const Region region = found != nullptr ? *found : Region{};
  const int type = region.space == Space::pinned ? 1 : 2;
  for (unsigned i = 0; i < count; ++i) {
    if (attributes[i] == 2) // MEMORY_TYPE
      *static_cast<int *>(values[i]) = found != nullptr ? type : 0;
    else if (attributes[i] == 8) // IS_MANAGED
      *static_cast<int *>(values[i]) = 0;
    else if (attributes[i] == 9) // DEVICE_ORDINAL
      *static_cast<int *>(values[i]) = region.gpu;
    else if (attributes[i] == 11) // RANGE_START_ADDR
      *static_cast<std::uintptr_t *>(values[i]) = region.begin;
    else if (attributes[i] == 12) // RANGE_SIZE
      *static_cast<std::size_t *>(values[i]) = region.size;
    else
      return invalid_value;
  }
  return success;
}

EXPORT Status cuMemcpyHtoDAsync_v2(void *to, const char *from, std::size_t size,
                                   void *stream) {
  ENTER_CONTEXT;
  if (!is_on_gpu(to, size))
    return invalid_value;
  ++counts.copies;
  counts.to += size;
  if (is_pinned(from, size) || machine().link_bytes_per_second != 0)
    return enqueue(stream, [=] { cross_link(to, from, size); });
  // The driver reads pageable memory before it returns.
  return enqueue(stream, [to, bytes = std::vector(from, from + size)] {
    cross_link(to, bytes.data(), bytes.size());
  });
}

EXPORT Status cuMemcpyDtoHAsync_v2(void *to, const void *from, std::size_t size,
                                   void *stream) {
  ENTER_CONTEXT;
  if (!is_on_gpu(from, size))
    return invalid_value;
  ++counts.copies;
  counts.from += size;
  return enqueue(stream, [=] { cross_link(to, from, size); });
}

EXPORT Status cuMemcpyDtoDAsync_v2(void *to, const void *from, std::size_t size,
                                   void *stream) {
  ENTER_CONTEXT;
  if (!is_on_gpu(to, size) || !is_on_gpu(from, size))
    return invalid_value;
  return enqueue(stream, [=] { std::memcpy(to, from, size); });
}

// Streams and events. Waiting for an event finishes all work.

EXPORT Status cuStreamCreate(void **stream, unsigned) {
  ENTER_CONTEXT;
  return create_queue(stream);
}

EXPORT Status cuStreamSynchronize(void *stream) {
  const std::lock_guard lock(driver_mutex);
  ++counts.waits;
  // Even a wait that fails may have seen the work done.
  const Status status = finish(stream);
  const Status planned = planned_status(__func__);
  return planned != success ? planned : status;
}

EXPORT Status cuCtxSynchronize() {
  ENTER_CONTEXT;
  ++counts.waits;
  return finish_all();
}

EXPORT Status cuStreamQuery(void *stream) {
  ENTER;
  return finish(stream);
}

EXPORT Status cuStreamDestroy_v2(void *stream) {
  ENTER;
  const Status status = finish(stream);
  queues.erase(stream);
  return status;
}

EXPORT Status cuEventCreate(void **event, unsigned) {
  ENTER_CONTEXT;
  return create_queue(event);
}

EXPORT Status cuEventRecord(void *event, void *stream) {
  ENTER;
  return queues.count(event) != 0 && queues.count(stream) != 0 ? success
                                                               : invalid_handle;
}

EXPORT Status cuStreamWaitEvent(void *stream, void *event, unsigned) {
  ENTER;
  return queues.count(event) != 0 && queues.count(stream) != 0 ? finish_all()
                                                               : invalid_handle;
}

EXPORT Status cuEventSynchronize(void *event) {
  ENTER;
  ++counts.waits;
  return queues.count(event) != 0 ? finish_all() : invalid_handle;
}

EXPORT Status cuEventDestroy(void *event) {
  ENTER;
  return queues.erase(event) != 0 ? success : invalid_handle;
}

// libomptarget takes a driver that lacks one of these for no driver.
#define UNSUPPORTED(name)                                                      \
  EXPORT Status name() { return not_supported; }
UNSUPPORTED(cuCtxEnablePeerAccess)
UNSUPPORTED(cuCtxGetDevice)
UNSUPPORTED(cuDeviceGetName)
UNSUPPORTED(cuDeviceTotalMem_v2)
UNSUPPORTED(cuMemAddressFree)
UNSUPPORTED(cuMemAddressReserve)
UNSUPPORTED(cuMemAllocAsync)
UNSUPPORTED(cuMemAllocManaged)
UNSUPPORTED(cuMemCreate)
UNSUPPORTED(cuMemFreeAsync)
UNSUPPORTED(cuMemGetAllocationGranularity)
UNSUPPORTED(cuMemMap)
UNSUPPORTED(cuMemRelease)
UNSUPPORTED(cuMemSetAccess)
UNSUPPORTED(cuMemUnmap)
UNSUPPORTED(cuMemcpyDtoH)
UNSUPPORTED(cuMemcpyHtoD)
UNSUPPORTED(cuMemcpyPeerAsync)

// NOLINTEND(readability-identifier-naming)

} // namespace emulated_gpu
