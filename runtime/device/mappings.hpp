// The data that the application mapped itself. libomptarget can only say, and
// slowly, whether one address is present, so we keep our own list of ranges.
#pragma once

#include "footprint/range_map.hpp"
#include "support/deferred_signals.hpp"

#include <atomic>
#include <cstdint>
#include <map>
#include <mutex>
#include <vector>

namespace apollo::runtime {

struct Mapping {
  int device;
  ByteRange bytes;
  /// The addresses are the device's own, not those of host data with a copy.
  bool is_device_memory = false;
  /// It is from cudaMalloc or its like, so CUDA's streams may be using it.
  bool is_from_cuda = false;
};

class Mappings {
public:
  /// A `declare target` variable is present wherever the program runs.
  static constexpr int every_device = -1;

  Mappings();

  /// While this is false, the host has the current copy of everything.
  bool may_exist() const {
    return !sees_calls || expects_cuda_memory || any_is_listed();
  }
  bool any_is_listed() const { return has_any.load(std::memory_order_acquire); }

  /// The mappings that overlap `bytes`.
  std::vector<Mapping> find(ByteRange bytes);

  void add(int device, ByteRange bytes);
  /// Drops the mappings that overlap `bytes` and are no longer present.
  void prune(ByteRange bytes);

  void add_device_memory(int device, ByteRange bytes);
  void remove_device_memory(int device, std::uintptr_t begin);

  /// No call of CUDA's passes the runtime. So a launch shows its pointers here,
  /// and `find` then knows the allocations that they lead into.
  void look_for_cuda_memory(std::uintptr_t address);
  /// From now on, every tuned launch shows its pointers.
  void expect_cuda_memory();

private:
  struct MappedRange {
    ByteRange bytes;
    /// Its copy's key in `device_memory`. Zero if that has none for it.
    std::uintptr_t copy = 0;
  };
  using MappedRanges = RangeMap<MappedRange>;

  MappedRanges::iterator forget(int device, MappedRanges::iterator mapping);
  void find_cuda_memory(ByteRange bytes, std::vector<Mapping> &found);
  void update_flags();

  /// False if the link order may hide a library's `declare target` variables.
  bool sees_calls;
  std::atomic<bool> has_any{false};
  std::atomic<bool> expects_cuda_memory{false};
  UninterruptedMutex mutex;
  std::map<int, MappedRanges> by_device;
  /// What the application allocated, and the copies of what it mapped.
  std::map<int, RangeMap<ByteRange>> device_memory;
  /// Some of it may have been freed since.
  RangeMap<ByteRange> cuda_memory;
};

Mappings &mappings();

} // namespace apollo::runtime
