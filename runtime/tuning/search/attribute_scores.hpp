// How each value of each attribute has fared in its groups, and the moves away
// from the best alternative that this makes promising.
#pragma once

#include "tuning/search/group.hpp"

#include <optional>
#include <vector>

namespace apollo::runtime {

struct Move {
  std::size_t attribute;
  std::size_t value;
  double loss; ///< The share of its cost by which it last missed the best.
};

/// How far away the neighbours of an ordered value are.
std::size_t stride_of(const Attribute &attribute);

class AttributeScores {
public:
  explicit AttributeScores(const Space &space);

  /// A group votes against each value that failed or is clearly slower in it.
  void count_votes(const AttributeGroup &group, double noise);
  /// Whether its last two groups both voted against it.
  bool is_beaten(std::size_t attribute, std::size_t value) const;

  /// Values of unordered attributes that are not far behind, closest first.
  std::vector<Move> rivals(const Point &best) const;
  /// Alternatives that differ in two attributes, most promising first.
  Batch pair_moves(const Point &best) const;

private:
  struct Standing {
    unsigned votes_against = 0;
    std::optional<double> loss;
  };

  std::vector<Move> moves(const Point &best, std::size_t attribute) const;

  const Space &space;
  std::vector<std::vector<Standing>> table; ///< By attribute and value.
};

} // namespace apollo::runtime
