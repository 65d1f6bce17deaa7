#include "check/strict/arena.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <cstring>

namespace apollo::strict {
namespace {

constexpr std::size_t most_slots = std::size_t{1} << 24U;
/// Blocks never touch, so that running off the end of one can be told.
constexpr std::size_t gap = 16;
/// Freed slots of this size give their pages back, and so hold zeros.
constexpr std::size_t smallest_returned = std::size_t{1} << 24U;

void *map_addresses(std::size_t size) {
  void *start = mmap(nullptr, size, PROT_READ | PROT_WRITE,
                     MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (start == MAP_FAILED)
    return nullptr;
  // A core dump would visit every page.
  madvise(start, size, MADV_DONTDUMP);
  return start;
}

/// Arrays that all began on a power of two would share their cache sets.
std::size_t cache_offset(std::size_t slot, std::size_t spare) {
  return slot * 448 % std::min<std::size_t>(spare + 1, 4096) / gap * gap;
}

} // namespace

bool Arena::reserve() {
  records = static_cast<HeapBlock *>(
      map_addresses(region_count * most_slots * sizeof(HeapBlock)));
  if (records != nullptr)
    base = static_cast<char *>(map_addresses(size));
  return base != nullptr;
}

Arena::Place Arena::place_of(const void *address) const {
  const std::uintptr_t offset = offset_of(address);
  const auto region = static_cast<unsigned>(offset >> region_bits);
  return {region, (offset % (std::size_t{1} << region_bits)) >>
                      (region + smallest_slot_bits)};
}

char *Arena::start_of(Place place) const {
  return base + (std::size_t{place.region} << region_bits) +
         (place.slot * place.slot_size());
}

HeapBlock &Arena::record_of(Place place) const {
  return records[(place.region * most_slots) + place.slot];
}

HeapBlock Arena::block_around(const void *address) const {
  const Place place = place_of(address);
  return place.slot < most_slots ? record_of(place) : HeapBlock{};
}

bool Arena::take_slot(Place &place) {
  const std::lock_guard lock(mutex);
  Region &region = regions[place.region];
  if (region.first_free != 0) {
    place.slot = region.first_free - 1;
    region.first_free = record_of(place).next_free;
    return true;
  }
  if (region.used ==
      std::min(most_slots, (std::size_t{1} << region_bits) / place.slot_size()))
    return false;
  place.slot = region.used++;
  return true;
}

void *Arena::allocate(const Request &request) {
  constexpr std::size_t largest = std::size_t{1} << (region_bits - 1);
  if (request.size >= largest || request.alignment >= largest)
    return nullptr;
  const std::size_t needed = request.size + std::max(request.alignment, gap);
  Place place{0, 0};
  while (place.slot_size() < needed)
    ++place.region;
  if (!take_slot(place))
    return nullptr;

  char *begin =
      start_of(place) + cache_offset(place.slot, place.slot_size() - needed);
  begin += -reinterpret_cast<std::uintptr_t>(begin) & (request.alignment - 1);
  HeapBlock &block = record_of(place);
  if (request.fill == Fill::zeros && block.begin != nullptr &&
      place.slot_size() < smallest_returned)
    std::memset(begin, 0, request.size);
  block = {begin, request.size, request.site, 0, true};
  return begin;
}

bool Arena::release(void *pointer) {
  if (const HeapBlock found = block_around(pointer);
      !found.is_live || found.begin != pointer)
    return false;
  const Place place = place_of(pointer);
  HeapBlock &block = record_of(place);
  block.is_live = false;
  // Locked pages cannot be given back.
  if (place.slot_size() >= smallest_returned &&
      madvise(start_of(place), place.slot_size(), MADV_DONTNEED) != 0)
    std::memset(start_of(place), 0, place.slot_size());

  const std::lock_guard lock(mutex);
  block.next_free = regions[place.region].first_free;
  regions[place.region].first_free = static_cast<std::uint32_t>(place.slot + 1);
  return true;
}

bool Arena::resize(void *pointer, std::size_t new_size) {
  const Place place = place_of(pointer);
  HeapBlock &block = record_of(place);
  const auto lead = static_cast<std::size_t>(block.begin - start_of(place));
  if (new_size > place.slot_size() - lead - gap ||
      new_size < place.slot_size() / 4)
    return false;
  block.size = new_size;
  return true;
}

} // namespace apollo::strict
