// The heap's free runs of pages, which join their neighbours. Not thread-safe.
#pragma once

#include "footprint/byte_ranges.hpp"

#include <map>
#include <optional>
#include <set>
#include <utility>

namespace apollo::runtime::heap {

class FreePages {
public:
  void add(ByteRange pages);
  /// They must be free.
  void remove(ByteRange pages);
  bool contains(ByteRange pages) const;
  /// Where the shortest run of at least that size begins.
  std::optional<std::uintptr_t> find(std::size_t size) const;

private:
  using Runs = std::map<std::uintptr_t, std::uintptr_t>;

  void insert(ByteRange run);
  ByteRange erase(Runs::iterator run);

  Runs begin_by_end;
  std::set<std::pair<std::size_t, std::uintptr_t>> by_size;
};

} // namespace apollo::runtime::heap
