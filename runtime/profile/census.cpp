#include "profile/census.hpp"

#include "support/containers.hpp"
#include "support/locked.hpp"
#include "support/settings.hpp"

#include <sstream>

namespace apollo::runtime {
namespace {

/// It holds copies, as a library may be unloaded before the report.
using Census = Locked<std::vector<CensusEntry>>;

void add_labels(const CensusEntry &loop, Labels &labels) {
  std::istringstream lines(loop.label_lines);
  for (std::string label; std::getline(lines, label);)
    labels.insert(label);
}

} // namespace

std::vector<CensusEntry> census() { return *Census(); }

bool census_is_empty() { return Census()->empty(); }

std::optional<Variant> pinned_variant(const std::string &loop_id) {
  const Pins &pins = settings().pins;
  Labels labels;
  if (const Census loops; !pins.by_pattern.empty())
    for (const CensusEntry &loop : *loops)
      if (loop.loop_id == loop_id)
        add_labels(loop, labels);
  return pins.variant_for(labels);
}

std::vector<std::string> idle_patterns(const std::vector<CensusEntry> &loops) {
  std::vector<std::string> idle;
  for (const Pin &pin : settings().pins.by_pattern)
    if (!any_of(loops, [&](const CensusEntry &loop) {
          Labels labels;
          add_labels(loop, labels);
          return loop.is_tuned && pin.picks(labels);
        }))
      idle.push_back(pin.pattern);
  return idle;
}

} // namespace apollo::runtime

namespace apollo::detail {
inline namespace APOLLO_INTERFACE {

/// Generated code declares this itself, as a file may need no header.
APOLLO_EXPORT void register_loop(bool is_tuned, unsigned long long timer,
                                 const char *loop_id, const char *location,
                                 const char *function, const char *labels,
                                 const char *why_left, const char *why_scalar,
                                 const char *why_on_host) {
  runtime::Census()->push_back({is_tuned, timer, loop_id, location, function,
                                labels, why_left, why_scalar, why_on_host});
}

} // namespace APOLLO_INTERFACE
} // namespace apollo::detail
