// Alternatives as points in a grid of attributes. The grid may have holes.
#pragma once

#include "tuning/ranking.hpp"

#include <cstddef>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace apollo::runtime {

struct Attribute {
  std::string name;
  std::size_t values; ///< How many.
  /// Neighbouring values behave alike, as sizes do and algorithms do not.
  bool is_ordered;
};

/// For each attribute, the index of its value.
using Point = std::vector<std::size_t>;

class Space {
public:
  /// An alternative is known by its index in `points`. Throws
  /// std::invalid_argument if one is outside the grid or is there twice.
  Space(std::vector<Attribute> attributes, std::vector<Point> points);

  const std::vector<Attribute> &attributes() const { return axes; }
  /// Those that have more than one value.
  Batch varying_attributes() const {
    return all_where(axes.size(), [&](auto i) { return axes[i].values > 1; });
  }
  std::size_t size() const { return points.size(); }
  const Point &point(std::size_t alternative) const {
    return points[alternative];
  }
  std::optional<std::size_t> find(const Point &point) const;

  /// The allowed alternative at `point`, or else the one most like it.
  std::optional<std::size_t>
  nearest(const Point &point,
          const std::function<bool(std::size_t)> &is_allowed) const;

private:
  double distance(const Point &one, const Point &other) const;

  std::vector<Attribute> axes;
  std::vector<Point> points;
  std::map<Point, std::size_t> index;
};

} // namespace apollo::runtime
