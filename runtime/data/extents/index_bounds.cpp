#include "data/extents/index_bounds.hpp"

#include "data/residency/residency.hpp"

#include <algorithm>
#include <type_traits>

namespace apollo::runtime {
namespace {

template <class Index> Interval scan_list(const Launch &launch) {
  const auto *list = static_cast<const Index *>(launch.segment.list);
  const auto [lowest, highest] =
      std::minmax_element(list, list + launch.trips());
  return {*lowest, *highest};
}

template <class Signed> Interval scan_list_as_wide_as(const Launch &launch) {
  return launch.segment.index_is_signed
             ? scan_list<Signed>(launch)
             : scan_list<std::make_unsigned_t<Signed>>(launch);
}

} // namespace

Interval bounds_of(const Launch &launch) {
  const detail::Segment &segment = launch.segment;
  if (segment.kind == detail::SegmentKind::range)
    return {segment.begin, Wide{segment.end} - 1};
  if (segment.list == nullptr || segment.lowest <= segment.highest)
    return {segment.lowest, segment.highest};

  residency().refresh_host(launch.list_bytes());
  switch (segment.index_size) {
  case sizeof(std::int8_t):
    return scan_list_as_wide_as<std::int8_t>(launch);
  case sizeof(std::int16_t):
    return scan_list_as_wide_as<std::int16_t>(launch);
  case sizeof(std::int32_t):
    return scan_list_as_wide_as<std::int32_t>(launch);
  default:
    return scan_list_as_wide_as<std::int64_t>(launch);
  }
}

} // namespace apollo::runtime
