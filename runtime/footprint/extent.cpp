#include "footprint/extent.hpp"

#include "footprint/density.hpp"
#include "footprint/rows.hpp"
#include "support/containers.hpp"

#include <algorithm>
#include <queue>

namespace apollo::runtime {
namespace {

// A few hundred microseconds. Guards on edges and rows need a few dozen.
constexpr int evaluation_budget = 4096;

enum class End : bool { lowest, highest };

/// Branch and bound. It minimises the first offset, or the negated end offset.
class BranchAndBound {
public:
  BranchAndBound(Evaluator &evaluator, const Access &access, const Rows &rows,
                 End end)
      : evaluator(evaluator), access(access), rows(rows), end(end) {}

  /// Nothing if the access is never made.
  std::optional<Wide> run(const Box &whole) {
    auto root = examine(whole, 0);
    if (root)
      try_likely_places(*root);
    if (root && is_promising(*root))
      open.push(std::move(*root));

    while (!open.empty() && is_promising(open.top())) {
      if (evaluations > evaluation_budget) {
        gave_up = true;
        return signed_for_end(open.top().bound);
      }
      const Candidate candidate = open.top();
      open.pop();
      branch(candidate);
    }
    return best ? std::optional(signed_for_end(*best)) : std::nullopt;
  }

  bool is_exact() const { return !gave_up; }

private:
  struct Candidate {
    Box box;
    Wide bound;
    unsigned depth;

    /// The queue yields the best bound first, and of those the smallest box.
    bool operator<(const Candidate &other) const {
      return bound != other.bound ? bound > other.bound : depth < other.depth;
    }
  };

  Wide signed_for_end(Wide value) const {
    return end == End::lowest ? value : -value;
  }

  std::optional<Wide> &extreme_index() {
    return evaluator.extreme_indices[static_cast<std::size_t>(end)];
  }

  bool is_promising(const Candidate &candidate) const {
    return !best || candidate.bound < *best;
  }

  static bool is_point(const Box &box) {
    return all_of(box, [](Interval range) { return range.is_point(); });
  }

  std::optional<Candidate> examine(Box box, unsigned depth) {
    ++evaluations;
    const bool was_point = is_point(box);
    if (!evaluator.evaluate(access, box))
      return std::nullopt;
    if (!was_point && is_point(box))
      return examine(std::move(box), depth);

    const NodeValues &values = evaluator.last_values();
    const Wide bound = end == End::lowest ? values[access.first].low
                                          : -values[access.end].high;
    if (was_point && (!best || bound < *best)) {
      best = bound;
      if (rows.variable)
        extreme_index() = box[*rows.variable].low;
    }
    return Candidate{std::move(box), bound, depth};
  }

  std::optional<Candidate> examine_part(const Candidate &whole,
                                        std::size_t variable, Interval part) {
    Box box = whole.box;
    box[variable] = part;
    return examine(std::move(box), whole.depth + 1);
  }

  /// Narrows a variable to one of its two ends, whichever has the better bound.
  std::optional<Candidate> better_end(const Candidate &whole,
                                      std::size_t variable, Interval lower,
                                      Interval upper) {
    if (end == End::highest)
      std::swap(lower, upper);
    auto chosen = examine_part(whole, variable, lower);
    if (chosen && chosen->bound == whole.bound)
      return chosen;
    auto other = examine_part(whole, variable, upper);
    return other && (!chosen || other->bound < chosen->bound) ? other : chosen;
  }

  /// In a flattened box, a corner may be at either end of the first or last
  /// row.
  Candidate outer_row(Candidate part, std::size_t index) {
    for (const Wide length : rows.lengths) {
      const Interval range = part.box[index];
      if (auto row = better_end(
              part, index, intersect(range, rows.around(range.low, length)),
              intersect(range, rows.around(range.high, length))))
        part = std::move(*row);
    }
    return part;
  }

  /// Fixes each variable in turn at its better end.
  void try_corner(Candidate corner) {
    for (std::size_t i = 0; i < corner.box.size(); ++i) {
      const Interval range = corner.box[i];
      if (range.is_point())
        continue;
      auto chosen = better_end(corner, i, Interval::point(range.low),
                               Interval::point(range.high));
      if (!chosen)
        return;
      corner = std::move(*chosen);
    }
  }

  void try_likely_places(const Candidate &root) {
    const std::optional<std::size_t> index = rows.variable;
    if (const auto earlier = extreme_index(); index && earlier) {
      const Interval at =
          intersect(root.box[*index], Interval::point(*earlier));
      if (!at.is_empty())
        if (auto part = examine_part(root, *index, at))
          try_corner(std::move(*part));
    }
    if (is_promising(root))
      try_corner(root);
    if (is_promising(root) && index && !rows.lengths.empty())
      try_corner(outer_row(root, *index));
  }

  std::vector<Candidate> bisect(const Candidate &whole, std::size_t variable) {
    const auto [low, high] = whole.box[variable];
    const Wide middle = low + ((high - low) / 2);
    std::vector<Candidate> halves;
    for (const Interval part : {Interval{low, middle}, {middle + 1, high}})
      if (auto half = examine_part(whole, variable, part))
        halves.push_back(std::move(*half));
    return halves;
  }

  /// Splits the variable that rules out the most, taking turns on a tie.
  void branch(const Candidate &whole) {
    std::optional<std::vector<Candidate>> chosen;
    std::ptrdiff_t fewest_ties = 0;
    for (std::size_t turn = 0; turn < whole.box.size(); ++turn) {
      const std::size_t variable = (whole.depth + turn) % whole.box.size();
      if (whole.box[variable].is_point())
        continue;
      auto halves = bisect(whole, variable);
      const auto ties =
          std::count_if(halves.begin(), halves.end(), [&](const auto &half) {
            return half.bound <= whole.bound;
          });
      if (!chosen || ties < fewest_ties) {
        chosen = std::move(halves);
        fewest_ties = ties;
      }
      if (fewest_ties <= 1)
        break;
    }
    if (chosen)
      for (Candidate &half : *chosen)
        open.push(std::move(half));
  }

  Evaluator &evaluator;
  const Access &access;
  const Rows &rows;
  End end;
  std::priority_queue<Candidate> open;
  std::optional<Wide> best;
  int evaluations = 0;
  bool gave_up = false;
};

/// The compiler proved density on integers that do not wrap around.
bool is_dense(const Description &description, const Access &access,
              const NodeValues &values) {
  return access.use == Use::fill && !any_of(access.nodes, [&](NodeId id) {
           const Node &node = description.nodes[id];
           return is_wrap(node.op) &&
                  changes_by_wrapping(node.op, values[node.operands[0]],
                                      values[node.operands[1]]);
         });
}

/// Nothing unless the first or last iteration attains each of the bounds.
std::optional<Extent> extent_at_ends(const Description &description,
                                     const Access &access,
                                     const Unguarded &values) {
  const auto is_attained = [&](NodeId offset, Wide bound) {
    const auto attains = [&](const NodeValues &at) {
      return at[offset] == Interval::point(bound) &&
             all_of(access.conditions, [&](NodeId id) {
               return at[id].low > 0 || description.nodes[id].op == Op::maybe;
             });
    };
    return attains(values.at_first_index) || attains(values.at_last_index);
  };
  const Wide first = values.overall[access.first].low;
  const Wide end = values.overall[access.end].high;
  if (!is_attained(access.first, first) || !is_attained(access.end, end))
    return std::nullopt;
  const bool is_exact = !access.depends_on_data;
  return Extent{first, end, is_exact,
                is_exact && is_dense(description, access, values.overall)};
}

std::optional<Extent> bound_access(const Description &description,
                                   Evaluator &evaluator, const Access &access,
                                   Interval indices) {
  if (auto plain =
          extent_at_ends(description, access, evaluator.unguarded(indices)))
    return plain;

  Box whole;
  for (const NodeId variable : access.variables)
    whole.push_back(description.nodes[variable].op == Op::index
                        ? indices
                        : Interval::everything());
  if (!evaluator.evaluate(access, whole))
    return std::nullopt;
  const bool has_no_gaps =
      is_dense(description, access, evaluator.last_values());

  const Rows rows =
      find_rows(description, access, evaluator.unguarded(indices));
  BranchAndBound down(evaluator, access, rows, End::lowest);
  BranchAndBound up(evaluator, access, rows, End::highest);
  const auto first = down.run(whole);
  const auto end = first ? up.run(whole) : std::nullopt;
  if (!first || !end)
    return std::nullopt;
  const bool is_exact =
      down.is_exact() && up.is_exact() && !access.depends_on_data;
  return Extent{*first, *end, is_exact, has_no_gaps && is_exact};
}

/// Cheaply rules out most writes with gaps, such as those inside ghost cells.
bool has_enough_bytes(const Access &access, const Extent &extent,
                      const Unguarded &values) {
  const NodeValues &at_first = values.at_first_index;
  const Interval size =
      apply(Op::subtract, at_first[access.end], at_first[access.first], {});
  const Wide count = values.indices.high - values.indices.low + 1;
  const Interval all = apply(Op::multiply, size, Interval::point(count), {});
  return all.high >= apply(Op::subtract, Interval::point(extent.end),
                           Interval::point(extent.first), {})
                         .high;
}

} // namespace

std::optional<Extent> find_extent(const Description &description,
                                  Evaluator &evaluator, const Access &access,
                                  Interval indices) {
  auto extent = bound_access(description, evaluator, access, indices);
  if (extent && extent->is_exact && access.use == Use::write) {
    const Unguarded &values = evaluator.unguarded(indices);
    extent->is_filled = has_enough_bytes(access, *extent, values) &&
                        covers_its_extent(description, access, values);
  }
  return extent;
}

} // namespace apollo::runtime
