// Decides between host and device for kernels whose data can stay on either.
//
// Each kernel alone would find the device too costly, because its neighbours
// keep the data on the host. So kernels vote on where each array should live,
// with the time that they would save there, and host code that needs the array
// votes against. An array's home is the side that it is assigned to, and
// changes once the votes add up to the cost of moving it. A launch is charged
// for the transfers of an array only if it runs away from that array's home.
//
// Knows nothing about devices or clocks; not thread-safe.
#pragma once

#include "tuning/samples.hpp"

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

namespace apollo::runtime {

enum class Side : std::uint8_t { host, device };

constexpr Side other(Side side) {
  return side == Side::host ? Side::device : Side::host;
}

template <class T> struct BySide {
  T &operator[](Side side) { return values[static_cast<std::size_t>(side)]; }
  const T &operator[](Side side) const {
    return values[static_cast<std::size_t>(side)];
  }
  std::array<T, 2> values{};
};

/// Learns what a transfer costs from those that happen anyway.
class TransferModel {
public:
  double seconds(std::size_t bytes) const;
  void record(std::size_t bytes, double seconds);

private:
  Samples latencies;
  Samples seconds_per_byte;
};

/// Where one array belongs.
class Affinity {
public:
  Side home() const { return lives_on; }
  /// `round_trip` is the cost of moving all of the array there and back.
  void vote(Side side, double seconds, double round_trip);
  /// For code that had no choice. One stay on the host costs one round trip at
  /// most, however much runs in it.
  void vote_forced(Side side, double seconds, double round_trip);
  /// For a fault. Host code is seen only while the array is away, so each stay
  /// on the device that does not pay makes the next harder to earn.
  void vote_by_fault(double seconds, double round_trip);
  /// For an array that has no values yet, and so moves for nothing.
  void set_home(Side side, double round_trip);

private:
  Side lives_on = Side::host;
  double saved_on_device = 0;
  double forced_by_host = 0;
  /// Since its home became the device, less the faults.
  double gained_in_stay = 0;
  /// Divides the votes that would bring it back there.
  double reluctance = 1;
};

/// One array's part in a launch. All costs are in seconds.
struct TransferCost {
  Affinity *affinity;
  double round_trip;
  /// To fetch what is stale on that side now, and send back what is written.
  BySide<double> seconds;
  /// The same, had the array been on the other side all along. A kernel's vote
  /// is shared among its arrays in proportion to this.
  BySide<double> weight;
};

/// For one kernel at one size.
class Placement {
public:
  Side choose(const std::vector<TransferCost> &arrays, std::uint64_t items);
  /// Without the time that went into moving arrays. It stands for `launches`,
  /// of which the others run there without a choice.
  void record(Side side, std::uint64_t items, double seconds,
              std::uint32_t launches = 1);
  /// Whether the host was chosen so recently that choosing again would cost too
  /// large a part of the kernel's time.
  bool can_skip_choice() const;
  /// Whether it wants the time of each launch on the host.
  bool is_measuring_host() const;
  /// If the device has been chosen only to measure it, the seconds that it must
  /// beat.
  std::optional<double> seconds_to_beat(std::uint64_t items) const;
  /// The device would take at least so long. That stands until its next probe.
  void rule_out_device(std::uint64_t items, double seconds);
  /// The device cannot run it.
  void withdraw_device() { has_device = false; }
  /// Where it last ran by choice.
  Side side() const { return latest; }

private:
  struct Timing {
    Samples per_item;
    unsigned runs = 0;
  };

  std::optional<double> measured(Side side, double items) const;
  BySide<double> estimate(double items) const;
  bool is_due_for_probe(Side side, double cost) const;

  BySide<Timing> timings;
  Side latest = Side::host;
  std::optional<Side> probed;
  double seconds_since_probe = 0;
  double launches_since_choice = 0;
  double seconds_since_choice = 0;
  unsigned probes = 0;
  bool has_device = true;
};

} // namespace apollo::runtime
