#include "data/extents/independence.hpp"

#include "data/extents/closed_forms.hpp"
#include "support/offload_failure.hpp"

#include <algorithm>

namespace apollo::runtime {

bool writes_lie_apart(const Description &description,
                      const Launch &launch) try {
  if (launch.segment.kind == detail::SegmentKind::list)
    return false;
  const LaunchData data = evaluate_launch(description, launch);
  const auto meets_other_array = [&](const AccessRange &write) {
    return write.use != Use::read &&
           std::any_of(data.accesses.begin(), data.accesses.end(),
                       [&](const AccessRange &other) {
                         return other.array != write.array &&
                                other.bytes.overlaps(write.bytes);
                       });
  };
  return data.obstacle == nullptr &&
         std::none_of(data.accesses.begin(), data.accesses.end(),
                      meets_other_array);
} catch (const OffloadFailure &) {
  return false;
}

} // namespace apollo::runtime
