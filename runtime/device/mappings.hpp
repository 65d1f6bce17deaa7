// The data that the application mapped itself. libomptarget can only say, and
// slowly, whether one address is present, so we keep our own list of ranges.
#pragma once

#include "sections/byte_ranges.hpp"

#include <atomic>
#include <cstdint>
#include <map>
#include <mutex>
#include <vector>

namespace apollo::runtime {

struct Mapping {
  int device;
  ByteRange bytes;
};

class Mappings {
public:
  /// A `declare target` variable is present wherever the program runs.
  static constexpr int every_device = -1;

  Mappings();

  /// While this is false, the host has the current copy of everything.
  bool may_exist() const {
    return !is_watching || has_any.load(std::memory_order_acquire);
  }

  /// The mappings that overlap `bytes`.
  std::vector<Mapping> find(ByteRange bytes);

  void add(int device, ByteRange bytes);
  /// Drops the mappings that overlap `bytes` and are no longer present.
  void prune(ByteRange bytes);

private:
  using EndByBegin = std::map<std::uintptr_t, std::uintptr_t>;

  static EndByBegin::iterator first_overlap(EndByBegin &ranges,
                                            ByteRange bytes);
  void publish();

  /// False if the link order hides the application's calls from us.
  bool is_watching;
  std::atomic<bool> has_any{false};
  std::mutex mutex;
  std::map<int, EndByBegin> by_device;
};

Mappings &mappings();

} // namespace apollo::runtime
