#include "sections/extent.hpp"

#include <algorithm>
#include <queue>

namespace apollo::runtime {
namespace {

// A few hundred microseconds. Guards on edges and rows need a few dozen.
constexpr int evaluation_budget = 4096;

enum class End : bool { lowest, highest };

/// Branch and bound. It minimises the first offset, or the negated end offset.
class Search {
public:
  Search(Evaluator &evaluator, const Access &access, End end)
      : evaluator(evaluator), access(access), end(end) {}

  /// Nothing if the access is never made.
  std::optional<Wide> run(const Box &whole) {
    auto root = examine(whole, 0);
    if (root)
      try_corner(*root);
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

  bool is_promising(const Candidate &candidate) const {
    return !best || candidate.bound < *best;
  }

  static bool is_point(const Box &box) {
    return std::all_of(box.begin(), box.end(),
                       [](Interval range) { return range.is_point(); });
  }

  std::optional<Candidate> examine(Box box, unsigned depth) {
    ++evaluations;
    const bool was_point = is_point(box);
    if (!evaluator.evaluate(access, box))
      return std::nullopt;
    if (!was_point && is_point(box))
      return examine(std::move(box), depth);

    const Wide bound = end == End::lowest ? evaluator.value(access.first).low
                                          : -evaluator.value(access.end).high;
    if (was_point)
      best = std::min(best.value_or(bound), bound);
    return Candidate{std::move(box), bound, depth};
  }

  std::optional<Candidate> examine_part(const Candidate &whole,
                                        std::size_t variable, Interval part) {
    Box box = whole.box;
    box[variable] = part;
    return examine(std::move(box), whole.depth + 1);
  }

  /// Fixes each variable in turn at its better end.
  void try_corner(Candidate corner) {
    const Wide bound = corner.bound;
    for (std::size_t i = 0; i < corner.box.size(); ++i) {
      const Interval range = corner.box[i];
      if (range.is_point())
        continue;
      const bool up = end == End::highest;
      auto chosen =
          examine_part(corner, i, Interval::point(up ? range.high : range.low));
      if (!chosen || chosen->bound != bound) {
        auto other = examine_part(corner, i,
                                  Interval::point(up ? range.low : range.high));
        if (other && (!chosen || other->bound < chosen->bound))
          chosen = std::move(other);
      }
      if (!chosen)
        return;
      corner = std::move(*chosen);
    }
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
  End end;
  std::priority_queue<Candidate> open;
  std::optional<Wide> best;
  int evaluations = 0;
  bool gave_up = false;
};

} // namespace

std::optional<Extent> find_extent(const Description &description,
                                  Evaluator &evaluator, const Access &access,
                                  Interval indices) {
  Box whole;
  for (const NodeId variable : access.variables)
    whole.push_back(description.nodes[variable].op == Op::index
                        ? indices
                        : Interval::everything());
  if (!evaluator.evaluate(access, whole))
    return std::nullopt;
  // The compiler proved density on integers that do not wrap around.
  const bool is_dense =
      access.use == Use::fill && !evaluator.wrapped_around(access);

  Search down(evaluator, access, End::lowest);
  Search up(evaluator, access, End::highest);
  const auto first = down.run(whole);
  const auto end = first ? up.run(whole) : std::nullopt;
  if (!first || !end)
    return std::nullopt;
  const bool is_exact =
      down.is_exact() && up.is_exact() && !access.depends_on_data;
  return Extent{*first, *end, is_exact, is_dense && is_exact};
}

} // namespace apollo::runtime
