// One NVIDIA GPU. It has no context until something needs one.
#pragma once

#include "device/cuda/driver.hpp"
#include "device/cuda/memory_pool.hpp"
#include "footprint/byte_ranges.hpp"
#include "footprint/copies.hpp"
#include "support/deferred_signals.hpp"

#include <atomic>
#include <map>
#include <mutex>
#include <optional>
#include <string>

namespace apollo::runtime::cuda {

class Gpu {
public:
  /// Asks the driver about it, which needs no context.
  explicit Gpu(int ordinal);

  /// The driver's handle.
  int device() const { return handle; }
  bool has_ordinal(int number) const { return ordinal == number; }
  std::string name() const { return "GPU " + std::to_string(ordinal); }
  /// Nothing unless it was asked for at the start.
  std::optional<int> attribute(int number) const;
  int architecture() const;
  /// The last that it can run, as libomptarget chooses.
  std::optional<std::size_t>
  choose_image(const std::vector<ByteRange> &offered) const;
  bool reaches_pageable_memory() const;

  /// Makes the context and the stream. It tries only once.
  Status open();
  /// Null until it is open.
  Context context() const { return primary; }
  /// For all of Apollo's work.
  Stream stream() const { return own_stream; }
  /// It takes effect when the GPU is opened.
  void set_limit(int limit, std::size_t value);

  /// Makes the GPU this thread's, and then restores the application's choice.
  class Current {
  public:
    explicit Current(Gpu &gpu);
    Current(const Current &) = delete;
    Current &operator=(const Current &) = delete;
    ~Current();

    Status status;

  private:
    Context previous = nullptr;
  };

  /// Returns why it cannot be loaded, or nothing. It tries only once.
  std::string load(ByteRange image);
  /// Null unless `load` has succeeded.
  Module module_of(const void *image);

  /// Why no more kernels of Apollo's run here, or nothing. Data can still be
  /// fetched.
  std::string failure();
  /// Makes a call that failed its `failure`, and throws NoDevice.
  [[noreturn]] void disable(Status status, const std::string &action);
  /// The same, but a call that only lacked resources throws OffloadFailure.
  [[noreturn]] void throw_failure(Status status, const std::string &action);

  Address allocate(std::size_t size);
  void release(Address allocated);
  MemoryPool &pool() { return memory; }
  /// Valid until the next call. Null if the driver has none to give.
  char *pinned_buffer(std::size_t size);

  /// The GPU must be current.
  Status enqueue(const Copies &copies) const;
  void transfer(const Copies &copies);
  /// Ours is not ordered with the application's.
  void wait_for_all_streams();

private:
  struct LoadedImage {
    Module module = nullptr;
    std::string failure;
  };

  Status make_context();
  std::string describe_failure(Status status, const std::string &action) const;

  const int ordinal;
  int handle = 0;
  std::map<int, int> attributes;
  MemoryPool memory{driver()};
  char *pinned = nullptr;
  std::size_t pinned_size = 0;
  bool can_pin = true;

  std::atomic<Context> primary{nullptr};
  Stream own_stream = nullptr;
  /// Guards what follows.
  UninterruptedMutex mutex;
  std::optional<Status> opening;
  std::map<int, std::size_t> limits;
  std::map<const void *, LoadedImage> images;
  std::string first_failure;
};

} // namespace apollo::runtime::cuda
