// The watched part of the heap: one range of addresses, so that it can be
// closed at once, in which any address leads to its block in constant time.
//
// Each power of two has a region of slots of that size, and a block lies in one
// slot. The records are kept elsewhere, so that they stay readable.
#pragma once

#include <cstddef>
#include <cstdint>
#include <mutex>

namespace apollo::strict {

struct HeapBlock {
  char *begin; ///< Null in a slot that was never used.
  std::size_t size;
  const void *site; ///< The return address of the call that allocated it.
  std::uint32_t next_free;
  bool is_live;
};

enum class Fill : bool { any, zeros };

struct Request {
  std::size_t size;
  std::size_t alignment; ///< A power of two.
  Fill fill;
  const void *site;
};

class Arena {
public:
  static constexpr unsigned region_bits = 36;
  static constexpr unsigned smallest_slot_bits = 5;
  static constexpr unsigned region_count = region_bits - smallest_slot_bits + 1;
  static constexpr std::size_t size = std::size_t{region_count} << region_bits;

  /// False if the process may not have so many addresses.
  bool reserve();
  char *begin() const { return base; }
  bool contains(const void *address) const {
    return base != nullptr && offset_of(address) < size;
  }

  /// Null if it has no room.
  void *allocate(const Request &request);
  /// False if no live block starts there.
  bool release(void *pointer);
  /// False if the live block would have to move.
  bool resize(void *pointer, std::size_t new_size);
  /// The latest block in the slot around an address of the arena.
  HeapBlock block_around(const void *address) const;

  /// To be held across a fork.
  std::mutex mutex;

private:
  struct Place {
    unsigned region;
    std::size_t slot;

    std::size_t slot_size() const {
      return std::size_t{1} << (region + smallest_slot_bits);
    }
  };
  struct Region {
    std::uint32_t used = 0;
    std::uint32_t first_free = 0; ///< One more than the slot, or zero.
  };

  std::uintptr_t offset_of(const void *address) const {
    return reinterpret_cast<std::uintptr_t>(address) -
           reinterpret_cast<std::uintptr_t>(base);
  }
  Place place_of(const void *address) const;
  char *start_of(Place place) const;
  HeapBlock &record_of(Place place) const;
  bool take_slot(Place &place);

  char *base = nullptr;
  HeapBlock *records = nullptr;
  Region regions[region_count];
};

/// Initialised at compile time, as malloc is called before any constructor.
inline Arena arena;

} // namespace apollo::strict
