#include "device/cuda/node.hpp"

#include "device/cuda/device_memory.hpp"
#include "device/cuda/hooks.hpp"
#include "device/loader/device_image.hpp"
#include "device/loader/libomptarget.hpp"
#include "support/containers.hpp"
#include "support/deferred_signals.hpp"
#include "support/immortal.hpp"
#include "support/launcher.hpp"
#include "support/messages.hpp"
#include "support/offload_failure.hpp"
#include "support/settings.hpp"

namespace apollo::runtime::cuda {
namespace {

bool is_for_gpu(ByteRange image) {
  return cuda_architecture_of(image).has_value();
}

std::string describe_mismatch(const Gpu &gpu, const OffloadBinary &binary) {
  std::string built;
  for (const ByteRange image : binary.images)
    if (const auto architecture = cuda_architecture_of(image))
      built +=
          (built.empty() ? "sm_" : " and sm_") + std::to_string(*architecture);
  const std::string wanted = "sm_" + std::to_string(gpu.architecture());
  return gpu.name() + " is " + wanted + ", but the program has code for " +
         (built.empty() ? "another kind of device" : built) +
         "; build all of it with --apollo-offload=" + wanted;
}

/// Returns why the GPU cannot run the binary, or nothing.
std::string load(Gpu &gpu, const OffloadBinary &binary) {
  if (std::string failure = gpu.failure(); !failure.empty())
    return failure;
  const auto image = gpu.choose_image(binary.images);
  return image ? gpu.load(binary.images[*image])
               : describe_mismatch(gpu, binary);
}

struct UnusableBinary {
  const OffloadBinary *binary;
  std::string reason;
};

struct Binaries {
  std::vector<const OffloadBinary *> registered;
  std::vector<UnusableBinary> unusable;
};

/// Locks are taken only for short, and never around a call of the loader: a
/// registration holds the loader's own.
struct NodeState {
  std::atomic<const std::string *> obstacle{nullptr};
  std::atomic<bool> has_gpus{false};

  // Only registrations change these, and the loader runs one at a time.
  std::once_flag discovery;
  std::deque<Gpu> gpus;
  std::string why_none;
  bool has_hooks = false;

  UninterruptedMutex mutex;
  Binaries binaries;
  std::map<int, Gpu *> by_device;
  /// For each device, how many of the registered binaries it has loaded.
  std::map<int, std::size_t> loaded_binaries;
};

void find_gpus() {
  auto &node = immortal<NodeState>();
  if (!has_driver()) {
    node.why_none = "the machine has no NVIDIA driver, libcuda.so.1";
    return;
  }
  int count = 0;
  Status status = driver().cuInit(0);
  if (status == success)
    status = driver().cuDeviceGetCount(&count);
  for (int ordinal = 0; status == success && ordinal < count; ++ordinal)
    node.gpus.emplace_back(ordinal);

  const char *visible = std::getenv("CUDA_VISIBLE_DEVICES");
  if (status != success && status != no_device)
    node.why_none = describe_driver() + " does not start: " + describe(status);
  else if (visible != nullptr)
    node.why_none =
        std::string("no GPU is visible, with CUDA_VISIBLE_DEVICES='") +
        visible + "'";
  else
    node.why_none = "no GPU is visible to this process";

  const std::string failure = install_hooks(node.gpus);
  node.has_hooks = failure.empty();
  if (!node.has_hooks) {
    node.gpus.clear();
    node.why_none = "Apollo's installation is incomplete";
    warn("no GPU is used, because " + node.why_none + ": " + failure);
  }
  node.has_gpus = !node.gpus.empty();
}

/// Those to show to libomptarget. If there are none, `reason` says why.
std::vector<Gpu *> gpus_for(const OffloadBinary &binary, std::string &reason) {
  auto &node = immortal<NodeState>();
  reason = node.why_none;
  std::vector<Gpu *> fit;
  for (Gpu &gpu : node.gpus) {
    if (std::string failure = gpu.failure(); !failure.empty())
      reason = std::move(failure);
    else if (!gpu.choose_image(binary.images))
      reason = describe_mismatch(gpu, binary);
    else
      fit.push_back(&gpu);
  }

  // The application's own regions can fall back to the host only if there is
  // no device at all. So the GPU that they will most likely use is tried now.
  const bool opens_all = binary.uses_interop();
  if (!opens_all && !binary.has_own_offloading())
    return fit;
  for (std::size_t passed = 0;
       passed < (opens_all ? fit.size() : 1) && !fit.empty();) {
    const auto tried =
        fit.begin() + static_cast<std::ptrdiff_t>(
                          opens_all ? passed : likely_device() % fit.size());
    if (std::string failure = load(**tried, binary); failure.empty()) {
      ++passed;
    } else {
      reason = std::move(failure);
      fit.erase(tried);
    }
  }
  return fit;
}

/// libomptarget numbers new devices in the order of the images, in which the
/// linker has put those of one kind together.
void number_devices(const OffloadBinary &binary, int first,
                    const std::vector<Gpu *> &added) {
  auto &node = immortal<NodeState>();
  if (!is_for_gpu(binary.images.front())) {
    if (!is_for_gpu(binary.images.back()))
      return;
    first =
        libomptarget()->omp_get_num_devices() - static_cast<int>(added.size());
  }
  const std::lock_guard lock(node.mutex);
  for (Gpu *gpu : added)
    node.by_device[first++] = gpu;
}

void mark_unusable(const OffloadBinary &binary, const std::string &reason) {
  auto &node = immortal<NodeState>();
  if (node.obstacle == nullptr)
    node.obstacle = new std::string(reason);
  const std::lock_guard lock(node.mutex);
  node.binaries.unusable.push_back({&binary, reason});
}

} // namespace

bool register_binary(const OffloadBinary &binary,
                     const std::function<void()> &registration) {
  auto &node = immortal<NodeState>();
  const bool has_gpu_code = any_of(binary.images, is_for_gpu);
  const bool has_only_gpu_code =
      has_gpu_code && all_of(binary.images, is_for_gpu);
  std::string reason = "OMP_TARGET_OFFLOAD is disabled";
  std::vector<Gpu *> shown;
  if (has_gpu_code && !offload_is_disabled()) {
    std::call_once(node.discovery, find_gpus);
    shown = gpus_for(binary, reason);
  }
  // libomptarget would run another binary's image in its place.
  if (has_only_gpu_code && shown.empty()) {
    mark_unusable(binary, reason);
    return false;
  }

  if (node.has_hooks) {
    const int first = libomptarget()->omp_get_num_devices();
    number_devices(binary, first, enumerate_gpus(shown, registration));
  } else {
    registration();
  }
  if (has_only_gpu_code && libomptarget()->omp_get_num_devices() == 0)
    mark_unusable(binary, describe_driver() + " is too old for libomptarget");
  const std::lock_guard lock(node.mutex);
  node.binaries.registered.push_back(&binary);
  return true;
}

Gpu *gpu_of_device(int device) {
  auto &node = immortal<NodeState>();
  const std::lock_guard lock(node.mutex);
  const auto found = node.by_device.find(device);
  return found != node.by_device.end() ? found->second : nullptr;
}

std::optional<Allocation> allocation_around(std::uintptr_t address) {
  auto &node = immortal<NodeState>();
  const auto memory =
      node.has_gpus ? device_memory_around(address) : std::nullopt;
  if (!memory)
    return std::nullopt;
  constexpr int no_number = -2;
  for (Gpu &gpu : node.gpus)
    if (gpu.pool().owns(memory->bytes.begin))
      return std::nullopt;
  const std::lock_guard lock(node.mutex);
  for (const auto &[device, gpu] : node.by_device)
    if (gpu->has_ordinal(memory->ordinal))
      return Allocation{device, memory->bytes};
  return Allocation{no_number, memory->bytes};
}

void prepare_launch(int device, const void *code) {
  auto &node = immortal<NodeState>();
  Gpu *const gpu = gpu_of_device(device);
  std::unique_lock lock(node.mutex);
  const bool is_loaded =
      node.loaded_binaries[device] == node.binaries.registered.size();
  const bool uses_gpus = !node.by_device.empty();
  const Binaries known =
      is_loaded && node.binaries.unusable.empty() ? Binaries{} : node.binaries;
  lock.unlock();

  for (const auto &[binary, reason] : known.unusable)
    if (&binary->object == object_around(code))
      throw NoDevice(reason);
  if (gpu != nullptr)
    if (const std::string failure = gpu->failure(); !failure.empty())
      throw NoDevice(failure);
  if (is_loaded)
    return;

  // Before any launch, libomptarget loads every binary, and fails if one does.
  for (const OffloadBinary *binary : known.registered) {
    if (gpu == nullptr && uses_gpus && all_of(binary->images, is_for_gpu))
      throw NoDevice("parts of the program are built for different offload "
                     "targets");
    if (gpu != nullptr)
      if (const std::string failure = load(*gpu, *binary); !failure.empty())
        throw NoDevice(failure);
  }
  if (gpu != nullptr) {
    detail::Atomic<bool> has_failed{false};
    const GuardedRun run = run_guarded(
        *gpu, device, {}, [&] { libomptarget()->load_images(device); }, {},
        has_failed);
    // It does not try again, so not even a lack of memory will pass.
    if (run.status != success)
      gpu->disable(run.status, run.action);
  }
  lock.lock();
  node.loaded_binaries[device] = known.registered.size();
}

bool has_gpus() { return immortal<NodeState>().has_gpus; }

const std::string *why_no_gpu() { return immortal<NodeState>().obstacle; }

} // namespace apollo::runtime::cuda
