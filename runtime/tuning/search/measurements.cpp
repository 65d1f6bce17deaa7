#include "tuning/search/measurements.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace apollo::runtime {
namespace {

// Times the median. Disturbances only ever add to a cost.
constexpr double outlier_factor = 1.3;
// For normal noise, in standard deviations.
constexpr double median_difference = 0.954;
constexpr double least_noise = 0.002;

void insert_sorted(std::vector<double> &sorted, double value) {
  sorted.insert(std::upper_bound(sorted.begin(), sorted.end(), value), value);
}

double lower_median(const std::vector<double> &sorted) {
  return sorted[(sorted.size() - 1) / 2];
}

} // namespace

void Measurements::add(std::size_t alternative, double cost) {
  Measured &entry = measured[alternative];
  if (!entry.sorted.empty())
    insert_sorted(differences,
                  std::abs(cost - entry.latest) / std::max(cost, entry.latest));
  entry.latest = cost;
  insert_sorted(entry.sorted, cost);

  const auto first = entry.sorted.begin();
  const auto outliers = std::upper_bound(
      first, entry.sorted.end(), outlier_factor * lower_median(entry.sorted));
  entry.kept = static_cast<std::size_t>(outliers - first);
  entry.mean =
      std::accumulate(first, outliers, 0.0) / static_cast<double>(entry.kept);
}

void Measurements::withdraw(std::size_t alternative) {
  withdrawn[alternative] = true;
  measured.erase(alternative);
}

std::size_t Measurements::samples(std::size_t alternative) const {
  const auto found = measured.find(alternative);
  return found == measured.end() ? 0 : found->second.sorted.size();
}

double Measurements::cost(std::size_t alternative) const {
  return measured.at(alternative).mean;
}

double Measurements::error(std::size_t alternative) const {
  return noise() /
         std::sqrt(static_cast<double>(measured.at(alternative).kept));
}

double Measurements::noise() const {
  return std::max(lower_median(differences) / median_difference, least_noise);
}

double Measurements::cautious_cost(std::size_t alternative) const {
  return cost(alternative) * (1 + error(alternative));
}

std::vector<std::size_t> Measurements::ranking() const {
  std::vector<std::pair<double, std::size_t>> costs;
  costs.reserve(measured.size());
  for (const auto &[alternative, entry] : measured)
    costs.emplace_back(cautious_cost(alternative), alternative);
  std::sort(costs.begin(), costs.end());

  std::vector<std::size_t> order;
  order.reserve(costs.size());
  for (const auto &[cost, alternative] : costs)
    order.push_back(alternative);
  return order;
}

std::optional<std::size_t> Measurements::best() const {
  const auto order = ranking();
  return order.empty() ? std::nullopt : std::optional(order.front());
}

} // namespace apollo::runtime
