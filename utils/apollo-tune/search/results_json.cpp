#include "search/invocation.hpp"
#include "search/results.hpp"
#include "store/json_writer.hpp"

namespace apollo::tune {
namespace {

using runtime::Json;

constexpr runtime::Format ranking_format{"apollo-ranking", 1};
/// What surely fits the limits of a JSON file.
constexpr std::size_t default_entries = 10'000;

Json values_json(const SearchResults &results, std::size_t combination) {
  const NamedValues values = results.values_of(combination);
  return Json::object_t(values.begin(), values.end());
}

Json winner_json(const SearchResults &results, const RankedCombination &best) {
  const Invocation invocation = make_invocation(
      results.specification, results.space.point(best.combination));
  Json json{{"values", values_json(results, best.combination)},
            {"cost", best.cost},
            {"command", invocation.arguments},
            {"environment", Json::object()},
            {"unset", Json::array()}};
  for (const auto &[name, value] : invocation.environment) {
    if (value)
      json["environment"][name] = *value;
    else
      json["unset"].push_back(name);
  }
  return json;
}

} // namespace

std::string results_json(const SearchResults &results) {
  const CommandTuner &tuner = results.tuner;
  Json json{{"format", ranking_format.text()},
            {"method", name_of(tuner.settings().method)},
            {"goal", tuner.settings().maximises ? "max" : "min"},
            {"finished", !tuner.ask()},
            {"combinations", results.space.size()},
            {"tried", tuner.combinations_tried()},
            {"failed", tuner.failures().size()},
            {"runs", tuner.runs()},
            {"recalled_runs", results.recalled_runs}};
  const auto ranking = tuner.ranking();
  if (!ranking.empty())
    json["best"] = winner_json(results, ranking.front());
  for (const char *list : {"ranking", "failures", "shares"})
    json[list] = Json::array();

  const std::size_t limit = results.top.value_or(default_entries);
  for (const RankedCombination &entry : ranking)
    if (json["ranking"].size() < limit)
      json["ranking"].push_back(
          {{"values", values_json(results, entry.combination)},
           {"cost", entry.cost},
           {"runs", entry.runs},
           {"lowest", entry.lowest},
           {"highest", entry.highest},
           {"near_best", is_near_best(entry)}});
  for (const auto &[combination, cause] : tuner.failures())
    if (json["failures"].size() < limit)
      json["failures"].push_back(
          {{"values", values_json(results, combination)}, {"cause", cause}});
  for (const auto &[attributes, share] : tuner.shares())
    json["shares"].push_back(
        {{"parameters", results.names_of(attributes)}, {"share", share}});
  return runtime::json_text(
      json, "the ranking",
      [](const Json &, std::size_t depth) { return depth >= 2; });
}

} // namespace apollo::tune
