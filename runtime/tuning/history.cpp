#include "tuning/history.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <tuple>
#include <utility>

namespace apollo::runtime {
namespace {

double distance_between(const Problem &one, const Problem &other) {
  double sum = 0;
  for (std::size_t i = 0; i < one.coordinates.size(); ++i) {
    const double difference = one.coordinates[i] - other.coordinates[i];
    sum += difference * difference;
  }
  return std::sqrt(sum);
}

double reach_of(const Record &own, const std::vector<Record> &records) {
  std::vector<std::pair<double, bool>> relations;
  for (const Record &other : records)
    if (are_comparable(own.problem, other.problem))
      relations.emplace_back(distance_between(own.problem, other.problem),
                             other.accepts(own.winner));
  // At equal distances the unrelated come first, so the reach stops short.
  std::sort(relations.begin(), relations.end());

  const auto is_related = [&](std::size_t i) {
    return i < relations.size() && relations[i].second;
  };
  std::size_t next = 1;
  // One unrelated record between two related ones is taken for noise.
  while (is_related(next) || (is_related(next - 1) && is_related(next + 1)))
    ++next;
  return next > 1 ? relations[next - 1].first : 0;
}

} // namespace

History::History(std::vector<Record> records) : sorted(std::move(records)) {
  std::sort(sorted.begin(), sorted.end(),
            [](const Record &one, const Record &other) {
              return one.problem < other.problem;
            });
  for (const Record &record : sorted)
    reaches.push_back(reach_of(record, sorted));
}

const Record *History::find(const Problem &problem) const {
  const auto found =
      std::lower_bound(sorted.begin(), sorted.end(), problem,
                       [](const Record &record, const Problem &wanted) {
                         return record.problem < wanted;
                       });
  return found != sorted.end() && found->problem == problem ? &*found : nullptr;
}

/// Nearest first.
std::vector<History::Voter> History::voters(const Problem &problem) const {
  std::vector<Voter> result;
  for (std::size_t i = 0; i < sorted.size(); ++i) {
    if (!are_comparable(problem, sorted[i].problem))
      continue;
    const double distance = distance_between(problem, sorted[i].problem);
    if (distance <= reaches[i])
      result.push_back({&sorted[i], distance});
  }
  std::sort(result.begin(), result.end(),
            [](const Voter &one, const Voter &other) {
              return std::tie(one.distance, one.record) <
                     std::tie(other.distance, other.record);
            });
  return result;
}

const Record *History::predict_from_closest(const Problem &problem) const {
  const auto all = voters(problem);
  return all.empty() ? nullptr : all.front().record;
}

const Record *History::predict_from_similar(const Problem &problem) const {
  const auto all = voters(problem);
  std::map<std::string_view, double> votes;
  for (const Voter &voter : all)
    votes[voter.record->winner] += 1 / (voter.distance + 1);

  const Record *elected = nullptr;
  for (const Voter &voter : all)
    if (elected == nullptr ||
        votes[voter.record->winner] > votes[elected->winner])
      elected = voter.record;
  return elected;
}

} // namespace apollo::runtime
