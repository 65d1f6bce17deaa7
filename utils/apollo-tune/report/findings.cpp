#include "report/findings.hpp"

#include <algorithm>

namespace apollo::tune {

const std::pair<const std::string, VariantTime> &SizeFindings::fastest() const {
  return *std::min_element(
      timings.begin(), timings.end(), [](const auto &a, const auto &b) {
        return a.second.seconds_per_element < b.second.seconds_per_element;
      });
}

Saving &Saving::operator+=(const Saving &other) {
  launches += other.launches;
  compared += other.compared;
  default_seconds += other.default_seconds;
  chosen_seconds += other.chosen_seconds;
  return *this;
}

std::optional<Choices> total_choices(const Findings &findings,
                                     ChoiceKind kind) {
  std::optional<Choices> total;
  for (const KernelFindings &kernel : findings.kernels) {
    const std::optional<Choices> &choices = kernel.*kind.choices;
    if (!choices)
      continue;
    if (!total)
      total.emplace();
    total->seconds += choices->seconds;
    total->saving += choices->saving;
    for (const auto &[variant, launches] : choices->launches)
      total->launches[variant] += launches;
  }
  return total;
}

} // namespace apollo::tune
