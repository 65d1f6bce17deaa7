#include "tuning/search/measurements.hpp"

#include <algorithm>
#include <cmath>

namespace apollo::runtime {
namespace {

// Times the median. Disturbances only ever add to a cost.
constexpr double outlier_factor = 1.3;
// For normal noise, in standard deviations.
constexpr double median_difference = 0.954;
constexpr double least_noise = 0.002;

} // namespace

void Measurements::add(std::size_t alternative, double cost) {
  Measured &entry = measured[alternative];
  if (!entry.costs.empty()) {
    const double latest = entry.costs.back();
    const double change = std::abs(cost - latest) / std::max(cost, latest);
    differences.insert(
        std::upper_bound(differences.begin(), differences.end(), change),
        change);
  }
  entry.costs.push_back(cost);
  entry.average = mean_without_outliers(entry.costs, outlier_factor);
}

void Measurements::withdraw(std::size_t alternative) {
  withdrawn[alternative] = true;
  measured.erase(alternative);
}

std::size_t Measurements::samples(std::size_t alternative) const {
  const auto found = measured.find(alternative);
  return found == measured.end() ? 0 : found->second.costs.size();
}

double Measurements::cost(std::size_t alternative) const {
  return measured.at(alternative).average.mean;
}

double Measurements::error(std::size_t alternative) const {
  return noise() /
         std::sqrt(static_cast<double>(measured.at(alternative).average.count));
}

double Measurements::noise() const {
  const double median = differences[(differences.size() - 1) / 2];
  return std::max(median / median_difference, least_noise);
}

Batch Measurements::ranking(std::size_t most) const {
  Batch all;
  for (const auto &[alternative, entry] : measured)
    all.push_back(alternative);
  return cheapest_first(
      all, [&](auto i) { return cost(i) * (1 + error(i)); }, most);
}

std::optional<std::size_t> Measurements::best() const {
  const auto order = ranking();
  return order.empty() ? std::nullopt : std::optional(order.front());
}

} // namespace apollo::runtime
