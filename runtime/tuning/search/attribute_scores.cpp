#include "tuning/search/attribute_scores.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>

namespace apollo::runtime {
namespace {

constexpr std::size_t strides_per_range = 10;
constexpr double deviations_of_clear_loss = 3;
constexpr unsigned votes_to_beat = 2;
constexpr double largest_loss_of_rival = 0.3;
constexpr double strong_correlation = 0.8;
constexpr double unordered_hope = 0.08;

void sort_by_loss(std::vector<Move> &moves) {
  std::sort(moves.begin(), moves.end(), [](const Move &one, const Move &other) {
    return std::tie(one.loss, one.attribute, one.value) <
           std::tie(other.loss, other.attribute, other.value);
  });
}

/// What two attributes may gain by moving together. In a convex valley that is
/// at most twice the geometric mean of their curvatures.
double hope_for(const std::vector<Move> &one, const std::vector<Move> &other) {
  const auto curvature = [](const std::vector<Move> &moves) {
    return (moves.front().loss + moves.back().loss) / 2;
  };
  return 2 * strong_correlation * std::sqrt(curvature(one) * curvature(other));
}

} // namespace

std::size_t stride_of(const Attribute &attribute) {
  return std::max<std::size_t>(attribute.values / strides_per_range, 1);
}

AttributeScores::AttributeScores(const Space &space) : space(space) {
  for (const Attribute &attribute : space.attributes())
    table.emplace_back(attribute.values);
}

void AttributeScores::count_votes(const AttributeGroup &group, double noise) {
  for (const auto &[value, ratio] : group.ratios()) {
    Standing &standing = table[group.attribute()][value];
    standing.loss = 1 - (1 / ratio);
    standing.votes_against = ratio > 1 + (deviations_of_clear_loss * noise)
                                 ? standing.votes_against + 1
                                 : 0;
  }
}

bool AttributeScores::is_beaten(std::size_t attribute,
                                std::size_t value) const {
  return table[attribute][value].votes_against >= votes_to_beat;
}

/// An ordered value's two neighbours, or the two best other unordered values.
std::vector<Move> AttributeScores::moves(const Point &best,
                                         std::size_t attribute) const {
  const Attribute &axis = space.attributes()[attribute];
  std::vector<Move> result;
  for (std::size_t value = 0; value < axis.values; ++value) {
    const auto [low, high] = std::minmax(value, best[attribute]);
    if (axis.is_ordered ? high - low == stride_of(axis) : low != high)
      result.push_back(
          {attribute, value, table[attribute][value].loss.value_or(0)});
  }
  sort_by_loss(result);
  result.resize(std::min<std::size_t>(result.size(), 2));
  return result;
}

std::vector<Move> AttributeScores::rivals(const Point &best) const {
  std::vector<Move> result;
  for (std::size_t attribute = 0; attribute < table.size(); ++attribute) {
    if (space.attributes()[attribute].is_ordered)
      continue;
    for (std::size_t value = 0; value < table[attribute].size(); ++value) {
      const double loss = table[attribute][value].loss.value_or(1);
      if (value != best[attribute] && loss < largest_loss_of_rival)
        result.push_back({attribute, value, loss});
    }
  }
  sort_by_loss(result);
  return result;
}

Batch AttributeScores::pair_moves(const Point &best) const {
  std::vector<std::pair<double, std::size_t>> found;
  const auto combine = [&](const std::vector<Move> &ones,
                           const std::vector<Move> &others, bool is_ordered) {
    for (const Move &one : ones)
      for (const Move &other : others) {
        Point point = best;
        point[one.attribute] = one.value;
        point[other.attribute] = other.value;
        const double hope =
            is_ordered ? hope_for(ones, others) : unordered_hope;
        if (const auto alternative = space.find(point))
          found.emplace_back(one.loss + other.loss - hope, *alternative);
      }
  };
  const auto &axes = space.attributes();
  for (std::size_t i = 0; i < axes.size(); ++i)
    for (std::size_t j = 0; j < i; ++j)
      if (axes[i].is_ordered == axes[j].is_ordered)
        combine(moves(best, i), moves(best, j), axes[i].is_ordered);

  std::sort(found.begin(), found.end());
  Batch batch;
  for (const auto &[loss, alternative] : found)
    batch.push_back(alternative);
  return batch;
}

} // namespace apollo::runtime
