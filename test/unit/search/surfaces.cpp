#include "surfaces.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>
#include <tuple>

namespace apollo::runtime {
namespace {

constexpr double failure = std::numeric_limits<double>::infinity();

/// For each value of an attribute, what it adds to the logarithm of the cost.
using Curve = std::vector<double>;

double position(std::size_t value, std::size_t values) {
  return static_cast<double>(value) / static_cast<double>(values - 1);
}

/// Half the range away from its best value, a cost is 1.2 to 2.7 times as high.
Curve bowl_curve(std::size_t values, Dice &dice) {
  const double best = dice.between(0, 1);
  const double power = dice.between(1, 2);
  const double left = dice.between(0.2, 1);
  const double right = dice.between(0.2, 1);
  Curve curve(values);
  for (std::size_t i = 0; i < values; ++i) {
    const double offset = 2 * (position(i, values) - best);
    curve[i] = (offset < 0 ? left : right) * std::pow(std::abs(offset), power);
  }
  return curve;
}

Curve unordered_curve(std::size_t values, Dice &dice) {
  const double spread = dice.between(0.2, 1);
  Curve curve(values);
  for (double &penalty : curve)
    penalty = dice.between(0, spread);
  return curve;
}

Curve cliff_curve(std::size_t values, Dice &dice) {
  const double edge = dice.between(0.1, 0.9);
  const double slope = dice.between(0.2, 0.8);
  const double jump = dice.between(0.3, 1);
  Curve curve(values);
  for (std::size_t i = 0; i < values; ++i) {
    const double offset = position(i, values) - edge;
    curve[i] = (offset > 0 ? jump : 0) + (slope * std::abs(offset));
  }
  if (dice.chance(0.5))
    std::reverse(curve.begin(), curve.end());
  return curve;
}

Curve curve_of(Family family, const Attribute &attribute, Dice &dice) {
  if (family == Family::irrelevant && dice.chance(0.5))
    return Curve(attribute.values);
  if (family == Family::cliffs && dice.chance(0.5))
    return cliff_curve(attribute.values, dice);
  return attribute.is_ordered ? bowl_curve(attribute.values, dice)
                              : unordered_curve(attribute.values, dice);
}

std::vector<Attribute> attributes_of(Family family, std::size_t shape) {
  const std::vector<std::vector<std::size_t>> shapes{
      {8, 7, 6, 5, 3}, {5, 10, 10, 10}, {4, 4, 4, 3, 3, 3, 3}, {16, 18, 18}};
  // Holes take more than half of these.
  const std::vector<std::vector<std::size_t>> larger{
      {8, 9, 6, 6, 5}, {5, 14, 14, 14}, {4, 5, 5, 4, 4, 3, 3}, {16, 29, 29}};
  const auto sizes = family == Family::switches
                         ? std::vector<std::size_t>(13, 2)
                         : (family == Family::holes ? larger : shapes)[shape];
  const bool is_mixed = family == Family::irrelevant ||
                        family == Family::shifting || family == Family::holes ||
                        family == Family::failing;
  std::vector<Attribute> attributes;
  for (const std::size_t size : sizes) {
    const bool is_unordered =
        is_mixed ? attributes.size() % 3 == 0
                 : family == Family::switches ||
                       (family == Family::unordered && size < 18);
    attributes.push_back({"", size, !is_unordered});
  }
  return attributes;
}

Space make_space(Family family, std::size_t shape) {
  const auto attributes = attributes_of(family, shape);
  auto points = all_points(attributes);
  Dice dice(0);
  const auto is_hole = [&](const Point &point) {
    return position(point[1], attributes[1].values) >
               position(point[2], attributes[2].values) ||
           dice.chance(0.2);
  };
  if (family == Family::holes)
    points.erase(std::remove_if(points.begin(), points.end(), is_hole),
                 points.end());
  return {attributes, points};
}

const Space &space_of(Family family, std::size_t shape) {
  static std::map<std::pair<Family, std::size_t>, Space> spaces;
  auto found = spaces.find({family, shape});
  if (found == spaces.end())
    found = spaces.emplace(std::pair(family, shape), make_space(family, shape))
                .first;
  return found->second;
}

/// What two attributes add together, by the values of both.
struct Interaction {
  std::size_t first;
  std::size_t second;
  std::vector<Curve> table;
};

/// Turns the curves of two attributes into a quadratic with tilted axes.
Interaction tilt(std::vector<Curve> &curves, std::size_t first,
                 std::size_t second, Dice &dice) {
  const double correlation =
      dice.between(0.4, 0.8) * (dice.chance(0.5) ? 1 : -1);
  const auto offsets = [&](Curve &curve) {
    const double best = dice.between(0.1, 0.9);
    const double scale = 2 * std::sqrt(dice.between(0.2, 1));
    Curve result(curve.size());
    for (std::size_t i = 0; i < curve.size(); ++i) {
      result[i] = scale * (position(i, curve.size()) - best);
      curve[i] = result[i] * result[i];
    }
    return result;
  };
  const Curve rows = offsets(curves[first]);
  const Curve columns = offsets(curves[second]);
  Interaction interaction{first, second, {}};
  for (const double row : rows)
    for (double &cell : interaction.table.emplace_back(columns))
      cell *= 2 * correlation * row;
  return interaction;
}

/// For each value of the first attribute, moves the best value of another by up
/// to a quarter of its range.
Interaction shift(std::vector<Curve> &curves, std::size_t moved, Dice &dice) {
  const std::size_t values = curves[moved].size();
  const double usual = dice.between(0.25, 0.75);
  const double steepness = 4 * dice.between(0.2, 1);
  curves[moved].assign(values, 0);
  Interaction interaction{0, moved, {curves[0].size(), Curve(values)}};
  for (Curve &row : interaction.table) {
    const double best = usual + dice.between(-0.25, 0.25);
    for (std::size_t i = 0; i < values; ++i)
      row[i] = steepness * std::pow(position(i, values) - best, 2);
  }
  return interaction;
}

std::vector<Interaction> interact(Family family, std::vector<Curve> &curves,
                                  Dice &dice) {
  if (family == Family::shifting)
    return {shift(curves, 1, dice), shift(curves, 2, dice)};
  std::vector<Interaction> interactions;
  for (std::size_t i = 0; i + 1 < curves.size(); i += 2) {
    if (family == Family::valley)
      interactions.push_back(tilt(curves, i, i + 1, dice));
    if (family == Family::switches)
      interactions.push_back(
          {i,
           (i + 1 + dice.below(curves.size() - 1)) % curves.size(),
           {{0, 0}, {0, dice.between(-0.3, 0.3)}}});
  }
  return interactions;
}

} // namespace

double Dice::normal() {
  const double radius = std::sqrt(-2 * std::log(1 - between(0, 1)));
  return radius * std::cos(between(0, 2 * std::acos(-1)));
}

std::vector<Point> all_points(const std::vector<Attribute> &attributes) {
  std::vector<Point> points(1);
  for (const Attribute &attribute : attributes) {
    std::vector<Point> longer;
    for (const Point &point : points)
      for (std::size_t value = 0; value < attribute.values; ++value)
        longer.emplace_back(point).push_back(value);
    points = std::move(longer);
  }
  return points;
}

Surface make_surface(Family family, unsigned seed) {
  const Space &space = space_of(family, seed % 4);
  Dice dice(seed);
  std::vector<double> costs(space.size(), 2);
  if (family == Family::needle) {
    costs[dice.below(costs.size())] = 1;
    return {space, costs};
  }

  std::vector<Curve> curves;
  for (const Attribute &attribute : space.attributes())
    curves.push_back(curve_of(family, attribute, dice));
  const auto interactions = interact(family, curves, dice);
  for (std::size_t i = 0; i < space.size(); ++i) {
    const Point &point = space.point(i);
    double sum = 0;
    for (std::size_t attribute = 0; attribute < point.size(); ++attribute)
      sum += curves[attribute][point[attribute]];
    for (const auto &[first, second, table] : interactions)
      sum += table[point[first]][point[second]];
    const bool fails =
        (family == Family::holes && dice.chance(0.05)) ||
        (family == Family::failing &&
         (point[0] == seed % 3 ||
          position(point[1], space.attributes()[1].values) > 0.7));
    costs[i] = fails ? failure : std::exp(sum);
  }
  return {space, costs};
}

Outcome run_search(Search &search, const std::vector<double> &costs,
                   Disturbance disturbance, unsigned seed) {
  Dice dice(~seed);
  Outcome outcome{{}, failure};
  while (const auto alternative = search.ask()) {
    double cost =
        costs[*alternative] * std::exp(disturbance.deviation * dice.normal());
    if (dice.chance(disturbance.outlier_rate))
      cost *= dice.between(2, 10);
    if (outcome.asked.empty() || outcome.asked.back() != *alternative)
      cost *= disturbance.cold_factor;
    outcome.asked.push_back(*alternative);
    search.tell(cost);
  }
  if (const auto winner = search.winner())
    outcome.regret =
        (costs[*winner] / *std::min_element(costs.begin(), costs.end())) - 1;
  return outcome;
}

} // namespace apollo::runtime
