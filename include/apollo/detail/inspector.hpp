// What a generated inspector works with. It is the slice of a kernel that
// computes addresses, written once against a probe:
//
//   [=](int i) { out[i] = in[from[i]]; }
//
//   if (!memory.load(from + 4 * Int<64>(sext(i)), 4, v1)) return;
//   if (!memory.access(Use::read, in + 8 * Int<64>(sext(v1)), 8)) return;
//
// On the host the probe finds the extents. On a device it checks given ones. A
// front end includes <cmath> and <cstdlib> for the functions that it may call.
#pragma once

#include <apollo/detail/device_launch.hpp>
#include <apollo/detail/footprint.hpp>
#include <apollo/detail/image.hpp>
#include <apollo/detail/integers.hpp>

#include <cstddef>
#include <cstdint>

namespace apollo::runtime {
class Inspection;
} // namespace apollo::runtime

// NOLINTBEGIN(performance-no-int-to-ptr)
namespace apollo::detail {
inline namespace APOLLO_INTERFACE {

struct AddressRange {
  std::uintptr_t begin = UINTPTR_MAX;
  std::uintptr_t end = 0;

  bool contains(std::uintptr_t address, std::uint64_t size) const {
    return begin <= address && address <= end && size <= end - address;
  }
  void widen(std::uintptr_t address, std::uint64_t size) {
    if (address < begin)
      begin = address;
    if (address + size > end)
      end = address + size;
  }
};

/// What a kernel reaches through one pointer.
struct ArrayExtent {
  std::uintptr_t origin = 0;
  AddressRange read;
  AddressRange written;
};

/// What the device checks. The arrays are those of the inputs, then those of
/// loaded pointers, sorted by origin.
struct ExtentCheck {
  std::uint64_t has_failed;
  const std::uint64_t *inputs;
  ArrayExtent *arrays;
  ArrayExtent *loaded_begin;
  ArrayExtent *loaded_end;
};

/// A pointer and where it came from. `extent` is null for a local or a
/// constant.
struct TracedPointer {
  std::uintptr_t address;
  ArrayExtent *extent;

  static TracedPointer local(const void *object) {
    return {reinterpret_cast<std::uintptr_t>(object), nullptr};
  }
  /// Stands in for the arm of a choice that is not taken. It reads as zeros.
  static TracedPointer nowhere() { return {std::uintptr_t{3} << 61U, nullptr}; }
  bool is_nowhere() const { return extent == nullptr && (address >> 62U) != 0; }

  friend TracedPointer operator+(TracedPointer place, Int<64> bytes) {
    return {place.address + zext(bytes), place.extent};
  }
};

struct HostArrayExtent : ArrayExtent {
  AddressRange loaded;
  /// The current values of these addresses are at `address + shift`.
  AddressRange window;
  std::uintptr_t shift = 0;
  std::size_t number = 0; ///< Among the arrays of the launch.
  std::size_t input = 0;  ///< That stands for it in the description.
};

class APOLLO_EXPORT HostProbe {
public:
  HostProbe(runtime::Inspection &inspection, const std::uint64_t *inputs,
            HostArrayExtent *arrays)
      : inspection(inspection), inputs(inputs), arrays(arrays) {}

  std::uint64_t input(std::size_t number) const { return inputs[number]; }
  ArrayExtent *array(std::size_t number) const { return &arrays[number]; }

  static bool access(Use use, TracedPointer at, std::uint64_t size) {
    (use == Use::read ? at.extent->read : at.extent->written)
        .widen(at.address, size);
    return true;
  }

  /// Null if the bytes cannot be trusted.
  const void *current(TracedPointer at, std::uint64_t size) {
    auto &extent = static_cast<HostArrayExtent &>(*at.extent);
    if (!extent.window.contains(at.address, size) &&
        !open_window(extent, at.address, size))
      return nullptr;
    extent.loaded.widen(at.address, size);
    return reinterpret_cast<const void *>(at.address + extent.shift);
  }

  /// Loads a pointer. Its extent is null on failure.
  TracedPointer follow(TracedPointer slot);
  void relate(TracedPointer one, TracedPointer other);

  void give_up() { has_given_up = true; }
  bool has_given_up = false;

private:
  bool open_window(HostArrayExtent &extent, std::uintptr_t address,
                   std::uint64_t size);

  runtime::Inspection &inspection;
  const std::uint64_t *inputs;
  HostArrayExtent *arrays;
};

} // namespace APOLLO_INTERFACE

class DeviceProbe {
public:
  explicit DeviceProbe(std::uintptr_t address)
      : check(reinterpret_cast<ExtentCheck *>(address)) {}

  std::uint64_t input(std::size_t number) const {
    return check->inputs[number];
  }
  ArrayExtent *array(std::size_t number) const {
    return &check->arrays[number];
  }

  static bool access(Use use, TracedPointer at, std::uint64_t size) {
    return (use == Use::read ? at.extent->read : at.extent->written)
        .contains(at.address, size);
  }

  static const void *current(TracedPointer at, std::uint64_t /*size*/) {
    return reinterpret_cast<const void *>(at.address);
  }

  TracedPointer follow(TracedPointer slot) const {
    const auto origin = load_at<std::uintptr_t>(current(slot, 0), 0);
    ArrayExtent *low = check->loaded_begin;
    for (ArrayExtent *high = check->loaded_end; low != high;) {
      ArrayExtent *middle = low + ((high - low) / 2);
      if (middle->origin < origin)
        low = middle + 1;
      else
        high = middle;
    }
    const bool is_known = low != check->loaded_end && low->origin == origin;
    return {origin, is_known ? low : nullptr};
  }

  static void relate(TracedPointer /*one*/, TracedPointer /*other*/) {}

  void give_up() const {
    __atomic_store_n(&check->has_failed, 1, __ATOMIC_RELAXED);
  }

private:
  ExtentCheck *check;
};

/// One iteration's view of memory. It changes nothing shared, but remembers up
/// to `Stores` stores for the loads that follow. A member that returns false
/// has given up, and the iteration must end.
template <class Probe, std::size_t Stores> class Iteration {
public:
  explicit Iteration(Probe &probe) : probe(probe) {}

  TracedPointer array(std::size_t input) const {
    return {probe.array(input)->origin, probe.array(input)};
  }
  template <class T> T value(std::size_t input) const {
    return from_bits<T>(probe.input(input));
  }

  bool access(Use use, TracedPointer at, Int<64> size) {
    return at.extent == nullptr || zext(size) == 0 ||
           Probe::access(use, at, zext(size)) || fail();
  }

  template <class T> bool load(TracedPointer from, std::size_t size, T &into) {
    if (const Store *store = latest(from, size)) {
      into = from_bits<T>(store->value.address);
      return store->is_exactly(from, size) || fail();
    }
    std::uint64_t bits = 0;
    if (!from.is_nowhere()) {
      const void *bytes = readable(from, size);
      if (bytes == nullptr)
        return fail();
      __builtin_memcpy(&bits, bytes, size);
    }
    into = from_bits<T>(bits);
    return true;
  }

  bool load(TracedPointer from, std::size_t size, TracedPointer &into) {
    if (const Store *store = latest(from, size)) {
      into = store->value;
      return store->is_exactly(from, size) || fail();
    }
    if (from.extent == nullptr)
      return from.is_nowhere() || fail();
    into = probe.follow(from);
    return into.extent != nullptr || fail();
  }

  template <class T> bool store(TracedPointer to, std::size_t size, T value) {
    const std::uint64_t bits = bits_of(value);
    if (to.extent != nullptr)
      return store(to, size, TracedPointer{bits, nullptr});
    __builtin_memcpy(reinterpret_cast<void *>(to.address), &bits, size);
    return true;
  }

  bool store(TracedPointer to, std::size_t size, TracedPointer value) {
    std::size_t at = 0;
    while (at < count && !stores[at].is_exactly(to, size))
      ++at;
    if (at == Stores || (at < count && latest(to, size) != &stores[at]))
      return fail();
    stores[at] = {to.address, size, value};
    count += at == count ? 1 : 0;
    return true;
  }

  /// Only to a local.
  bool copy(TracedPointer to, TracedPointer from, Int<64> size) {
    if (zext(size) == 0)
      return true;
    const void *bytes = readable(from, zext(size));
    if (bytes == nullptr || latest(from, zext(size)) != nullptr)
      return fail();
    __builtin_memmove(reinterpret_cast<void *>(to.address), bytes, zext(size));
    return true;
  }

  /// Only a local.
  static bool fill(TracedPointer to, Int<8> byte, Int<64> size) {
    __builtin_memset(reinterpret_cast<void *>(to.address),
                     static_cast<int>(zext(byte)), zext(size));
    return true;
  }

  void relate(TracedPointer one, TracedPointer other) {
    if (one.extent != other.extent && one.extent != nullptr &&
        other.extent != nullptr)
      probe.relate(one, other);
  }

private:
  struct Store {
    std::uintptr_t address;
    std::uint64_t size;
    TracedPointer value;

    bool is_exactly(TracedPointer at, std::uint64_t bytes) const {
      return address == at.address && size == bytes;
    }
  };

  const void *readable(TracedPointer at, std::uint64_t size) {
    return at.extent != nullptr ? probe.current(at, size)
                                : reinterpret_cast<const void *>(at.address);
  }

  const Store *latest(TracedPointer at, std::uint64_t size) const {
    for (std::size_t i = Stores != 0 ? count : 0; i-- > 0;)
      if (stores[i].address < at.address + size &&
          at.address < stores[i].address + stores[i].size)
        return &stores[i];
    return nullptr;
  }

  bool fail() {
    probe.give_up();
    return false;
  }

  Probe &probe;
  Store stores[Stores + 1];
  std::size_t count = 0;
};

template <class ThePlan> struct Inspecting {
  template <class Space>
  static void run(Space space, HostProbe &probe, Subtotals /*none*/) {
    for (auto k = space.begin; k < space.end && !probe.has_given_up; ++k)
      ThePlan::inspect(probe, space[k]);
  }
};

template <class ThePlan>
void inspect_on_host(const Segment &segment, HostProbe &probe) {
  run_over<Inspecting<ThePlan>>(ThePlan::Space::from(segment), probe);
}

template <class ThePlan, class Index>
void check_on_device(std::uintptr_t check, Index i) {
  if constexpr (in_device_code()) {
    DeviceProbe probe(check);
    ThePlan::inspect(probe, i);
  }
}

} // namespace apollo::detail
// NOLINTEND(performance-no-int-to-ptr)
