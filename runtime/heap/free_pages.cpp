#include "heap/free_pages.hpp"

namespace apollo::runtime::heap {

void FreePages::insert(ByteRange run) {
  if (run.empty())
    return;
  begin_by_end.emplace(run.end, run.begin);
  by_size.emplace(run.size(), run.begin);
}

ByteRange FreePages::erase(Runs::iterator run) {
  const ByteRange pages{run->second, run->first};
  by_size.erase({pages.size(), pages.begin});
  begin_by_end.erase(run);
  return pages;
}

void FreePages::add(ByteRange pages) {
  if (const auto below = begin_by_end.find(pages.begin);
      below != begin_by_end.end())
    pages.begin = erase(below).begin;
  if (const auto above = begin_by_end.upper_bound(pages.end);
      above != begin_by_end.end() && above->second == pages.end)
    pages.end = erase(above).end;
  insert(pages);
}

void FreePages::remove(ByteRange pages) {
  const ByteRange run = erase(begin_by_end.upper_bound(pages.begin));
  insert({run.begin, pages.begin});
  insert({pages.end, run.end});
}

bool FreePages::contains(ByteRange pages) const {
  const auto run = begin_by_end.lower_bound(pages.end);
  return run != begin_by_end.end() && run->second <= pages.begin;
}

std::optional<std::uintptr_t> FreePages::find(std::size_t size) const {
  const auto run = by_size.lower_bound({size, 0});
  return run != by_size.end() ? std::optional(run->second) : std::nullopt;
}

} // namespace apollo::runtime::heap
