#include "device/cuda/gpu.hpp"

#include "device/loader/device_image.hpp"
#include "support/offload_failure.hpp"

namespace apollo::runtime::cuda {
namespace {

constexpr int major_attribute = 75;
constexpr int minor_attribute = 76;
constexpr int pageable_memory_attribute = 88;
/// With those that libomptarget asks for when it lists a GPU.
constexpr int wanted_attributes[] = {2,
                                     5,
                                     10,
                                     16,
                                     39,
                                     major_attribute,
                                     minor_attribute,
                                     pageable_memory_attribute};

constexpr std::size_t smallest_pinned_buffer = std::size_t{1} << 20U;

} // namespace

Gpu::Gpu(int ordinal) : ordinal(ordinal), handle(ordinal) {
  Status status = driver().cuDeviceGet(&handle, ordinal);
  for (const int attribute : wanted_attributes)
    if (status == success)
      status = driver().cuDeviceGetAttribute(&attributes[attribute], attribute,
                                             handle);
  if (status != success) {
    first_failure = describe_failure(status, "be queried");
    attributes.clear();
  }
}

std::optional<int> Gpu::attribute(int number) const {
  const auto found = attributes.find(number);
  return found != attributes.end() ? std::optional(found->second)
                                   : std::nullopt;
}

int Gpu::architecture() const {
  return (10 * attribute(major_attribute).value_or(0)) +
         attribute(minor_attribute).value_or(0);
}

std::optional<std::size_t>
Gpu::choose_image(const std::vector<ByteRange> &offered) const {
  for (std::size_t i = offered.size(); i-- > 0;)
    if (const auto wanted = cuda_architecture_of(offered[i]);
        wanted && *wanted / 10 == architecture() / 10 &&
        *wanted <= architecture())
      return i;
  return std::nullopt;
}

bool Gpu::reaches_pageable_memory() const {
  return attribute(pageable_memory_attribute) == 1;
}

Status Gpu::open() {
  if (primary != nullptr)
    return success;
  const std::lock_guard lock(mutex);
  if (!opening) {
    opening = make_context();
    if (*opening != success && first_failure.empty())
      first_failure = describe_failure(*opening, "be opened");
  }
  return *opening;
}

Status Gpu::make_context() {
  // As libomptarget would, unless the application has chosen how to wait.
  constexpr unsigned sleep_while_waiting = 4;
  unsigned flags = 0;
  int is_active = 0;
  driver().cuDevicePrimaryCtxGetState(handle, &flags, &is_active);
  if (is_active == 0 && flags == 0)
    driver().cuDevicePrimaryCtxSetFlags(handle, sleep_while_waiting);

  Context made = nullptr;
  Status status = driver().cuDevicePrimaryCtxRetain(&made, handle);
  if (status != success)
    return status;
  Context previous = nullptr;
  driver().cuCtxGetCurrent(&previous);
  status = driver().cuCtxSetCurrent(made);
  for (const auto &[limit, value] : limits)
    if (status == success)
      status = driver().cuCtxSetLimit(limit, value);
  constexpr unsigned apart_from_default_stream = 1;
  if (status == success)
    status = driver().cuStreamCreate(&own_stream, apart_from_default_stream);
  driver().cuCtxSetCurrent(previous);
  if (status == success)
    primary = made;
  else
    driver().cuDevicePrimaryCtxRelease(handle);
  return status;
}

void Gpu::set_limit(int limit, std::size_t value) {
  const std::lock_guard lock(mutex);
  limits[limit] = value;
}

Gpu::Current::Current(Gpu &gpu) : status(gpu.open()) {
  driver().cuCtxGetCurrent(&previous);
  if (status == success && previous != gpu.context())
    status = driver().cuCtxSetCurrent(gpu.context());
}

Gpu::Current::~Current() { driver().cuCtxSetCurrent(previous); }

std::string Gpu::load(ByteRange image) {
  if (open() != success)
    return failure();
  const Current current(*this);
  const std::lock_guard lock(mutex);
  const auto [loaded, is_new] = images.try_emplace(to_pointer(image.begin));
  if (!is_new)
    return loaded->second.failure;
  Module module = nullptr;
  const Status status = current.status != success
                            ? current.status
                            : driver().cuModuleLoadDataEx(
                                  &module, loaded->first, 0, nullptr, nullptr);
  if (status == success)
    loaded->second.module = module;
  else
    loaded->second.failure = describe_driver() +
                             " cannot load the program's image on " + name() +
                             ": " + describe(status);
  return loaded->second.failure;
}

Module Gpu::module_of(const void *image) {
  const std::lock_guard lock(mutex);
  const auto found = images.find(image);
  return found != images.end() ? found->second.module : nullptr;
}

std::string Gpu::failure() {
  const std::lock_guard lock(mutex);
  return first_failure;
}

std::string Gpu::describe_failure(Status status,
                                  const std::string &action) const {
  return name() + " cannot " + action + ": " + describe(status);
}

void Gpu::disable(Status status, const std::string &action) {
  const std::lock_guard lock(mutex);
  if (first_failure.empty())
    first_failure = describe_failure(status, action);
  throw NoDevice(first_failure);
}

void Gpu::throw_failure(Status status, const std::string &action) {
  if (primary != nullptr &&
      (status == out_of_memory || status == out_of_resources))
    throw OffloadFailure(describe_failure(status, action));
  disable(status, action);
}

Address Gpu::allocate(std::size_t size) {
  const Current current(*this);
  Address allocated = 0;
  const Status status = current.status != success
                            ? current.status
                            : memory.allocate(&allocated, size);
  if (status != success)
    throw_failure(status,
                  "allocate " + std::to_string(size) + " bytes of memory");
  return allocated;
}

void Gpu::release(Address allocated) {
  const Current current(*this);
  memory.release(allocated);
}

char *Gpu::pinned_buffer(std::size_t size) {
  if (size <= pinned_size)
    return pinned;
  if (!can_pin)
    return nullptr;
  std::size_t wanted = smallest_pinned_buffer;
  while (wanted < size)
    wanted *= 2;
  const Current current(*this);
  void *larger = nullptr;
  can_pin = current.status == success &&
            driver().cuMemAllocHost(&larger, wanted) == success;
  if (!can_pin)
    return nullptr;
  if (pinned != nullptr)
    driver().cuMemFreeHost(pinned);
  pinned_size = wanted;
  return pinned = static_cast<char *>(larger);
}

Status Gpu::enqueue(const Copies &copies) const {
  for (const auto &[direction, to, from, size] : copies) {
    Status status = success;
    if (direction == Copy::Direction::to_device)
      status =
          driver().cuMemcpyHtoDAsync(to, to_pointer(from), size, own_stream);
    else if (direction == Copy::Direction::to_host)
      status =
          driver().cuMemcpyDtoHAsync(to_pointer(to), from, size, own_stream);
    else
      status = driver().cuMemcpyDtoDAsync(to, from, size, own_stream);
    if (status != success)
      return status;
  }
  return success;
}

void Gpu::transfer(const Copies &copies) {
  const Current current(*this);
  Status status = current.status;
  if (status == success) {
    status = enqueue(copies);
    // Also after a failure, so that no copy outlives its buffers.
    const Status waited = driver().cuStreamSynchronize(own_stream);
    status = status != success ? status : waited;
  }
  if (status != success)
    throw_failure(status, "copy data");
}

void Gpu::wait_for_all_streams() {
  const Current current(*this);
  const Status status =
      current.status == success ? driver().cuCtxSynchronize() : current.status;
  if (status != success)
    throw_failure(status, "finish the application's work");
}

} // namespace apollo::runtime::cuda
