#include "device/cuda/node.hpp"

#include "device/cuda/device_memory.hpp"
#include "device/cuda/hooks.hpp"
#include "device/loader/libomptarget.hpp"
#include "support/immortal.hpp"
#include "support/launcher.hpp"
#include "support/messages.hpp"
#include "support/offload_failure.hpp"
#include "support/settings.hpp"

#include <algorithm>
#include <set>

namespace apollo::runtime::cuda {
namespace {

bool is_for_gpu(ByteRange image) { return architecture_of(image).has_value(); }

/// libomptarget takes the last that fits. Empty if none does.
ByteRange image_for(const Gpu &gpu, const OffloadBinary &binary) {
  const auto found =
      std::find_if(binary.images.rbegin(), binary.images.rend(),
                   [&](ByteRange image) { return gpu.can_run(image); });
  return found != binary.images.rend() ? *found : ByteRange{};
}

std::string describe_mismatch(const Gpu &gpu, const OffloadBinary &binary) {
  std::string built;
  for (const ByteRange image : binary.images)
    if (const auto architecture = architecture_of(image))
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
  const ByteRange image = image_for(gpu, binary);
  return image.empty() ? describe_mismatch(gpu, binary) : gpu.load(image);
}

/// Locks are taken only for short, and never around a call of the loader: a
/// registration holds the loader's own.
class Node {
public:
  bool register_binary(const OffloadBinary &binary,
                       const std::function<void()> &registration);
  Gpu *gpu_of_device(int device);
  void prepare_launch(int device, const void *code);

  std::optional<Allocation> allocation_around(std::uintptr_t address);

  std::atomic<const std::string *> obstacle{nullptr};
  std::atomic<bool> has_gpus{false};

private:
  struct Withheld {
    const OffloadBinary *binary;
    std::string reason;
  };
  struct Binaries {
    std::vector<const OffloadBinary *> registered;
    std::vector<Withheld> withheld;
  };

  void find_gpus();
  std::vector<Gpu *> gpus_for(const OffloadBinary &binary, std::string &reason);
  void number_devices(const OffloadBinary &binary, int first,
                      const std::vector<Gpu *> &added);
  void withhold(const OffloadBinary &binary, const std::string &reason);

  // Only registrations change these, and the loader runs one at a time.
  std::once_flag has_looked;
  std::deque<Gpu> gpus;
  std::string why_none;
  bool has_hooks = false;

  std::mutex mutex;
  Binaries binaries;
  std::map<int, Gpu *> by_device;
  /// For each device, how many of the registered binaries it has loaded.
  std::map<int, std::size_t> loaded_binaries;
};

void Node::find_gpus() {
  if (!has_driver()) {
    why_none = "the machine has no NVIDIA driver, libcuda.so.1";
    return;
  }
  int count = 0;
  Status status = driver().cuInit(0);
  if (status == success)
    status = driver().cuDeviceGetCount(&count);
  for (int ordinal = 0; status == success && ordinal < count; ++ordinal)
    gpus.emplace_back(ordinal);

  const char *visible = std::getenv("CUDA_VISIBLE_DEVICES");
  if (status != success && status != no_device)
    why_none = describe_driver() + " does not start: " + describe(status);
  else if (visible != nullptr)
    why_none = std::string("no GPU is visible, with CUDA_VISIBLE_DEVICES='") +
               visible + "'";
  else
    why_none = "no GPU is visible to this process";

  const std::string failure = install_hooks(gpus);
  has_hooks = failure.empty();
  if (!has_hooks) {
    gpus.clear();
    why_none = "Apollo's installation is incomplete";
    warn("no GPU is used, because " + why_none + ": " + failure);
  }
  has_gpus = !gpus.empty();
}

/// Those to show to libomptarget. If there are none, `reason` says why.
std::vector<Gpu *> Node::gpus_for(const OffloadBinary &binary,
                                  std::string &reason) {
  reason = why_none;
  std::vector<Gpu *> fit;
  for (Gpu &gpu : gpus) {
    if (std::string failure = gpu.failure(); !failure.empty())
      reason = std::move(failure);
    else if (image_for(gpu, binary).empty())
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
void Node::number_devices(const OffloadBinary &binary, int first,
                          const std::vector<Gpu *> &added) {
  if (!is_for_gpu(binary.images.front())) {
    if (!is_for_gpu(binary.images.back()))
      return;
    first = libomptarget()->device_count() - static_cast<int>(added.size());
  }
  const std::lock_guard lock(mutex);
  for (Gpu *gpu : added)
    by_device[first++] = gpu;
}

void Node::withhold(const OffloadBinary &binary, const std::string &reason) {
  if (obstacle == nullptr)
    obstacle = new std::string(reason);
  const std::lock_guard lock(mutex);
  binaries.withheld.push_back({&binary, reason});
}

bool Node::register_binary(const OffloadBinary &binary,
                           const std::function<void()> &registration) {
  const auto &images = binary.images;
  const bool has_gpu_code =
      std::any_of(images.begin(), images.end(), is_for_gpu);
  const bool has_only_gpu_code =
      has_gpu_code && std::all_of(images.begin(), images.end(), is_for_gpu);
  std::string reason = "OMP_TARGET_OFFLOAD is disabled";
  std::vector<Gpu *> shown;
  if (has_gpu_code && !offload_is_disabled()) {
    std::call_once(has_looked, [&] { find_gpus(); });
    shown = gpus_for(binary, reason);
  }
  // libomptarget would run another binary's image in its place.
  if (has_only_gpu_code && shown.empty()) {
    withhold(binary, reason);
    return false;
  }

  if (has_hooks) {
    const int first = libomptarget()->device_count();
    number_devices(binary, first, list_gpus(shown, registration));
  } else {
    registration();
  }
  if (has_only_gpu_code && libomptarget()->device_count() == 0)
    withhold(binary, describe_driver() + " is too old for libomptarget");
  const std::lock_guard lock(mutex);
  binaries.registered.push_back(&binary);
  return true;
}

Gpu *Node::gpu_of_device(int device) {
  const std::lock_guard lock(mutex);
  const auto found = by_device.find(device);
  return found != by_device.end() ? found->second : nullptr;
}

std::optional<Allocation> Node::allocation_around(std::uintptr_t address) {
  const auto memory = has_gpus ? device_memory_around(address) : std::nullopt;
  if (!memory)
    return std::nullopt;
  constexpr int unusable = -2;
  for (Gpu &gpu : gpus)
    if (gpu.pool().owns(memory->bytes.begin))
      return std::nullopt;
  const std::lock_guard lock(mutex);
  for (const auto &[device, gpu] : by_device)
    if (gpu->has_ordinal(memory->ordinal))
      return Allocation{device, memory->bytes};
  return Allocation{unusable, memory->bytes};
}

void Node::prepare_launch(int device, const void *code) {
  Gpu *const gpu = gpu_of_device(device);
  std::unique_lock lock(mutex);
  const bool is_loaded = loaded_binaries[device] == binaries.registered.size();
  const bool uses_gpus = !by_device.empty();
  const Binaries known =
      is_loaded && binaries.withheld.empty() ? Binaries{} : binaries;
  lock.unlock();

  for (const auto &[binary, reason] : known.withheld)
    if (binary->is_linked_with(code))
      throw NoDevice(reason);
  if (gpu != nullptr)
    if (const std::string failure = gpu->failure(); !failure.empty())
      throw NoDevice(failure);
  if (is_loaded)
    return;

  // Before any launch, libomptarget loads every binary, and fails if one does.
  for (const OffloadBinary *binary : known.registered) {
    const auto &images = binary->images;
    if (gpu == nullptr && uses_gpus &&
        std::all_of(images.begin(), images.end(), is_for_gpu))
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
      gpu->retire(run.status, run.action);
  }
  lock.lock();
  loaded_binaries[device] = known.registered.size();
}

} // namespace

bool register_binary(const OffloadBinary &binary,
                     const std::function<void()> &registration) {
  return immortal<Node>().register_binary(binary, registration);
}

Gpu *gpu_of_device(int device) {
  return immortal<Node>().gpu_of_device(device);
}

bool has_gpus() { return immortal<Node>().has_gpus; }

std::optional<Allocation> allocation_around(std::uintptr_t address) {
  return immortal<Node>().allocation_around(address);
}

const std::string *why_no_gpu() { return immortal<Node>().obstacle; }

void prepare_launch(int device, const void *code) {
  immortal<Node>().prepare_launch(device, code);
}

} // namespace apollo::runtime::cuda
