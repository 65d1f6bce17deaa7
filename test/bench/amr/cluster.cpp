#include "cluster.hpp"

#include <cstdlib>
#include <tuple>

namespace amr {
namespace {

using Tag = std::vector<Index>::iterator;

Box bounding_box(Tag first, Tag last) {
  Box box{*first, *first};
  for (auto tag = first; tag != last; ++tag)
    box = {{std::min(box.lo.x, tag->x), std::min(box.lo.y, tag->y)},
           {std::max(box.hi.x, tag->x + 1), std::max(box.hi.y, tag->y + 1)}};
  return box;
}

/// Divides a box below `position`. A hole beats an inflection, a strong one
/// beats a weak one, and then the cut that is farthest from an end wins.
struct Cut {
  bool at_hole = false;
  int inflection = 0;
  int margin = 0;
  Axis axis = Axis::x;
  int position = 0;

  bool operator<(const Cut &other) const {
    return std::tie(at_hole, inflection, margin) <
           std::tie(other.at_hole, other.inflection, other.margin);
  }
};

/// How far the signature's second difference jumps below `k`, if it changes
/// its sign there.
int inflection_below(const std::vector<int> &signature, int k) {
  if (k < 2 || k + 2 > static_cast<int>(signature.size()))
    return 0;
  const int before = signature[k - 2] - 2 * signature[k - 1] + signature[k];
  const int after = signature[k - 1] - 2 * signature[k] + signature[k + 1];
  return before * after < 0 ? std::abs(after - before) : 0;
}

Cut best_cut(Box box, Axis axis, Tag first, Tag last) {
  const int begin = component(box.lo, axis), length = box.length(axis);
  std::vector<int> signature(length);
  for (auto tag = first; tag != last; ++tag)
    ++signature[component(*tag, axis) - begin];

  Cut best;
  for (int k = 1; k < length; ++k) {
    const bool at_hole = signature[k] == 0;
    best =
        std::max(best, {at_hole, at_hole ? 0 : inflection_below(signature, k),
                        std::min(k, length - k), axis, begin + k});
  }
  return best;
}

void cover(Tag first, Tag last, double efficiency, Boxes &boxes) {
  const Box box = bounding_box(first, last);
  if (static_cast<double>(last - first) >= efficiency * box.size())
    return boxes.push_back(box);
  const Cut cut = std::max(best_cut(box, Axis::x, first, last),
                           best_cut(box, Axis::y, first, last));
  const auto middle = std::partition(first, last, [&](Index tag) {
    return component(tag, cut.axis) < cut.position;
  });
  cover(first, middle, efficiency, boxes);
  cover(middle, last, efficiency, boxes);
}

} // namespace

Boxes cluster(std::vector<Index> tags, double efficiency) {
  Boxes boxes;
  if (!tags.empty())
    cover(tags.begin(), tags.end(), efficiency, boxes);
  return boxes;
}

} // namespace amr
