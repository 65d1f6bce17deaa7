#include "device/cuda/hooks.hpp"

#include "device/cuda/deferred.hpp"
#include "device/loader/libomptarget.hpp"
#include "support/containers.hpp"
#include "support/immortal.hpp"

#include <algorithm>
#include <utility>

namespace apollo::runtime::cuda {
namespace {

struct Enumeration {
  const std::vector<Gpu *> &shown;
  std::vector<Gpu *> added;
};

struct Guard : GuardedRun {
  Guard(Gpu &gpu, const Copies &after, detail::Atomic<bool> &has_failed)
      : gpu(gpu), after(after), has_failed(has_failed) {}

  /// For a call whose failure leaves nothing behind.
  void note_recoverable(Status result, const char *attempted) {
    if (result == success || status != success)
      return;
    status = result;
    action = attempted;
    has_failed.store(true);
  }

  void note(Status result, const char *attempted) {
    note_recoverable(result, attempted);
    is_permanent |= result != success;
  }

  Gpu &gpu;
  const Copies &after;
  detail::Atomic<bool> &has_failed;
  bool has_waited = false;
  /// The stand-ins for device memory that libomptarget has not freed.
  int placeholders = 0;
  /// Makes the next allocation come back empty, with no error to print.
  bool fails_next_allocation = false;
};

std::deque<Gpu> *all_gpus = nullptr;
thread_local Enumeration *enumeration = nullptr;
thread_local Guard *guard = nullptr;
/// The one whose context libomptarget last asked for on this thread.
thread_local Gpu *selected = nullptr;

/// No memory has such an address, so a copy or a kernel could only fail on it.
constexpr Address first_placeholder = Address{0xDEAD} << 48U;
/// Stands for a kernel that could not be found.
char missing_kernel;

/// Until it is opened, libomptarget has a GPU's own address for its context.
Gpu *gpu_with(Context context) {
  for (Gpu &gpu : *all_gpus)
    if (context != nullptr && (context == gpu.context() ||
                               context == reinterpret_cast<Context>(&gpu)))
      return &gpu;
  return nullptr;
}

Gpu &gpu_with(int device) {
  return *std::find_if(all_gpus->begin(), all_gpus->end(),
                       [&](const Gpu &gpu) { return gpu.device() == device; });
}

// These turn the handles that libomptarget holds into the driver's.

Status resolve(Context &context) {
  Gpu *gpu = gpu_with(context);
  if (gpu == nullptr)
    return success;
  const Status status = gpu->open();
  context = gpu->context();
  return status;
}

Status resolve(Stream &stream) {
  if (guard == nullptr)
    return immortal<DeferredHandles<Stream>>().resolve(stream,
                                                       driver().cuStreamCreate);
  stream = guard->gpu.stream();
  return success;
}

Status resolve(Event &event) {
  return immortal<DeferredHandles<Event>>().resolve(event,
                                                    driver().cuEventCreate);
}

template <class Other> Status resolve(Other & /*argument*/) { return success; }

template <auto Call, class... Arguments> Status call(Arguments... arguments) {
  Status status = success;
  static_cast<void>((((status = resolve(arguments)) == success) && ...));
  return status != success ? status : (driver().*Call)(arguments...);
}

/// The hook of a call that needs no more than that.
template <auto Call, class... Arguments>
Status pass_on(Arguments... arguments) {
  const Status status = call<Call>(arguments...);
  if (guard == nullptr)
    return status;
  guard->note(status, "run a kernel");
  return success;
}

// Enumeration. The answers are those that the runtime had, so nothing can fail.

void hook_enumeration(Driver &hooks) {
  hooks.cuInit = [](unsigned flags) {
    if (enumeration == nullptr)
      return driver().cuInit(flags);
    return all_gpus->empty() ? no_device : success;
  };
  hooks.cuDeviceGetCount = [](int *count) {
    *count = static_cast<int>(all_gpus->size());
    return enumeration != nullptr ? success : driver().cuDeviceGetCount(count);
  };
  hooks.cuDeviceGet = [](int *device, int ordinal) {
    if (enumeration == nullptr)
      return driver().cuDeviceGet(device, ordinal);
    *device = (*all_gpus)[ordinal].device();
    return success;
  };
  // With a compute capability of zero, a GPU fits no image.
  hooks.cuDeviceGetAttribute = [](int *value, int attribute, int device) {
    if (enumeration == nullptr)
      return driver().cuDeviceGetAttribute(value, attribute, device);
    Gpu &gpu = gpu_with(device);
    const auto known =
        contains(enumeration->shown, &gpu) ? gpu.attribute(attribute) : 0;
    *value = known.value_or(0);
    return known ? success
                 : driver().cuDeviceGetAttribute(value, attribute, device);
  };
  // libomptarget leaves the flags of an active context alone.
  hooks.cuDevicePrimaryCtxGetState = [](int device, unsigned *flags,
                                        int *is_active) {
    if (enumeration == nullptr)
      return driver().cuDevicePrimaryCtxGetState(device, flags, is_active);
    *flags = 0;
    *is_active = 1;
    return success;
  };
}

bool is_enumerating_closed_gpu() {
  return enumeration != nullptr && selected->context() == nullptr;
}

void hook_contexts(Driver &hooks) {
  hooks.cuDevicePrimaryCtxRetain = [](Context *context, int device) {
    if (enumeration == nullptr)
      return driver().cuDevicePrimaryCtxRetain(context, device);
    Gpu &gpu = *enumeration->added.emplace_back(&gpu_with(device));
    *context = gpu.context() != nullptr ? gpu.context()
                                        : reinterpret_cast<Context>(&gpu);
    return success;
  };
  hooks.cuCtxSetCurrent = [](Context context) {
    selected = gpu_with(context);
    if (guard != nullptr || is_enumerating_closed_gpu())
      return success;
    const Status status = call<&Driver::cuCtxSetCurrent>(context);
    return enumeration != nullptr ? success : status;
  };
  // libomptarget only reports the limits that it reads.
  hooks.cuCtxGetLimit = [](std::size_t *value, int limit) {
    if (enumeration == nullptr)
      return driver().cuCtxGetLimit(value, limit);
    *value = 0;
    return success;
  };
  hooks.cuCtxSetLimit = [](int limit, std::size_t value) {
    if (is_enumerating_closed_gpu()) {
      selected->set_limit(limit, value);
      return success;
    }
    const Status status = driver().cuCtxSetLimit(limit, value);
    return enumeration != nullptr ? success : status;
  };
}

template <auto Call, class Handle> Status create(Handle *made, unsigned flags) {
  const bool can_wait = guard != nullptr || is_enumerating_closed_gpu();
  if (!can_wait) {
    const Status status = (driver().*Call)(made, flags);
    if (status == success || enumeration == nullptr)
      return status;
  }
  *made = immortal<DeferredHandles<Handle>>().add(flags);
  return *made != nullptr ? success : out_of_memory;
}

void hook_modules(Driver &hooks) {
  hooks.cuModuleLoadDataEx = [](Module *module, const void *image,
                                unsigned count, int *options, void **values) {
    *module = selected != nullptr ? selected->module_of(image) : nullptr;
    return *module != nullptr ? success
                              : driver().cuModuleLoadDataEx(
                                    module, image, count, options, values);
  };
  // Told of a failure, libomptarget would go on, and crash at the launch.
  hooks.cuModuleGetFunction = [](Function *function, Module module,
                                 const char *name) {
    const Status status = driver().cuModuleGetFunction(function, module, name);
    if (guard == nullptr || status == success)
      return status;
    *function = reinterpret_cast<Function>(&missing_kernel);
    if (status != not_found)
      guard->note(status, "load a kernel");
    return success;
  };
  hooks.cuFuncGetAttribute = [](int *value, int attribute, Function function) {
    *value = 1;
    if (function == reinterpret_cast<Function>(&missing_kernel))
      return success;
    return pass_on<&Driver::cuFuncGetAttribute>(value, attribute, function);
  };
  // libomptarget looks for some that an image need not have.
  hooks.cuModuleGetGlobal = [](Address *address, std::size_t *size,
                               Module module, const char *name) {
    const Status status =
        driver().cuModuleGetGlobal(address, size, module, name);
    if (guard != nullptr && status != not_found)
      guard->note(status, "load a variable");
    return status;
  };
}

Status allocate_in_guard(Address *memory, std::size_t size) {
  static std::atomic<Address> next_placeholder{first_placeholder};
  *memory = 0;
  if (std::exchange(guard->fails_next_allocation, false))
    return success;
  if (guard->status == success)
    guard->note_recoverable(guard->gpu.pool().allocate(memory, size),
                            "allocate the memory that a launch needs");
  if (guard->status != success) {
    *memory = next_placeholder += 256;
    ++guard->placeholders;
  }
  return success;
}

void hook_memory(Driver &hooks) {
  hooks.cuMemAlloc = [](Address *memory, std::size_t size) {
    if (guard != nullptr)
      return allocate_in_guard(memory, size);
    const Status status = driver().cuMemAlloc(memory, size);
    // What Apollo keeps must never cost the application its own memory.
    if (status == out_of_memory && selected != nullptr &&
        selected->pool().trim())
      return driver().cuMemAlloc(memory, size);
    return status;
  };
  // Also after a failure: libomptarget sets a pointer on the device only once.
  hooks.cuMemcpyHtoDAsync = [](Address to, const void *from, std::size_t size,
                               Stream stream) {
    return guard != nullptr && to >= first_placeholder
               ? success
               : pass_on<&Driver::cuMemcpyHtoDAsync>(to, from, size, stream);
  };
  hooks.cuMemcpyDtoHAsync = [](void *to, Address from, std::size_t size,
                               Stream stream) {
    return guard != nullptr && guard->status != success
               ? success
               : pass_on<&Driver::cuMemcpyDtoHAsync>(to, from, size, stream);
  };
  hooks.cuMemFree = [](Address memory) {
    if (memory >= first_placeholder) {
      if (guard != nullptr)
        --guard->placeholders;
      return success;
    }
    if (selected != nullptr && selected->pool().release(memory))
      return success;
    const Status status = driver().cuMemFree(memory);
    return guard != nullptr ? success : status;
  };
}

template <class... Geometry>
Status launch_kernel(Function function, Geometry... geometry) {
  const bool is_missing =
      function == reinterpret_cast<Function>(&missing_kernel);
  if (guard == nullptr)
    return is_missing ? not_found
                      : call<&Driver::cuLaunchKernel>(function, geometry...);
  // As for any region that has no image, the flag alone tells.
  if (is_missing) {
    guard->has_failed.store(true);
    return success;
  }
  if (guard->status == success)
    guard->note_recoverable(
        call<&Driver::cuLaunchKernel>(function, geometry...), "start a kernel");
  if (guard->status != success)
    return success;
  guard->has_started_kernel = true;
  guard->has_waited = false;
  guard->note(guard->gpu.enqueue(guard->after), "copy data");
  return success;
}

/// Also after a failure, so that no copy outlives its buffers.
Status wait_for(Stream stream) {
  if (guard != nullptr)
    guard->has_waited = true;
  return pass_on<&Driver::cuStreamSynchronize>(stream);
}

Driver make_hooks() {
  Driver hooks = driver();
#define APOLLO_PASS_ON(name, suffix, parameters, arguments)                    \
  hooks.name = pass_on<&Driver::name>;
  APOLLO_HOOKED_DRIVER_CALLS(APOLLO_PASS_ON)
#undef APOLLO_PASS_ON
  hook_enumeration(hooks);
  hook_contexts(hooks);
  hook_modules(hooks);
  hook_memory(hooks);
  hooks.cuStreamCreate = create<&Driver::cuStreamCreate>;
  hooks.cuEventCreate = create<&Driver::cuEventCreate>;
  hooks.cuLaunchKernel = launch_kernel;
  hooks.cuStreamSynchronize = wait_for;
  hooks.cuStreamQuery = [](Stream stream) {
    return guard != nullptr ? wait_for(stream)
                            : call<&Driver::cuStreamQuery>(stream);
  };
  return hooks;
}

/// libomptarget keeps small allocations for reuse, and drops them all only when
/// a new one comes back empty. It never keeps one of this size.
void drop_placeholders(int device) {
  guard->fails_next_allocation = true;
  libomptarget()->omp_target_free(
      libomptarget()->omp_target_alloc(std::size_t{1} << 40U, device), device);
}

} // namespace

std::string install_hooks(std::deque<Gpu> &gpus) {
  static const Driver hooks = make_hooks();
  all_gpus = &gpus;
  return load_shim(hooks);
}

std::vector<Gpu *> enumerate_gpus(const std::vector<Gpu *> &shown,
                                  const std::function<void()> &registration) {
  Enumeration own{shown, {}};
  enumeration = &own;
  registration();
  enumeration = nullptr;
  return std::move(own.added);
}

GuardedRun run_guarded(Gpu &gpu, int device, const Copies &before,
                       const std::function<void()> &region, const Copies &after,
                       detail::Atomic<bool> &has_failed) {
  const Gpu::Current current(gpu);
  Guard own(gpu, after, has_failed);
  own.note(current.status, "run a kernel");
  if (own.status != success)
    return own;

  guard = &own;
  own.note(gpu.enqueue(before), "copy data");
  if (own.status == success)
    region();
  if (!own.has_waited)
    wait_for(gpu.stream());
  if (own.placeholders > 0)
    drop_placeholders(device);
  guard = nullptr;
  return own;
}

} // namespace apollo::runtime::cuda
