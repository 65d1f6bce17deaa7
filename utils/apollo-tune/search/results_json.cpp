#include "search/invocation.hpp"
#include "search/results.hpp"
#include "store/json_writer.hpp"

namespace apollo::tune {
namespace {

using runtime::Json;

constexpr runtime::Format ranking_format{"apollo-ranking", 1};
/// What surely fits the limits of a JSON file.
constexpr std::size_t usual_entries = 10'000;

Json values_json(const SearchResults &results, std::size_t combination) {
  const Parameters &parameters = results.specification.parameters;
  const runtime::Point &point = results.space.point(combination);
  Json values = Json::object();
  for (std::size_t i = 0; i < point.size(); ++i)
    values[parameters[i].name] = parameters[i].values[point[i]].text;
  return values;
}

Json winner_json(const SearchResults &results,
                 const RankedCombination &winner) {
  const Invocation invocation = make_invocation(
      results.specification, results.space.point(winner.combination));
  Json json{{"values", values_json(results, winner.combination)},
            {"cost", winner.cost},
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

Json shares_json(const SearchResults &results) {
  Json shares = Json::array();
  for (const auto &[attributes, share] : results.exploration.shares()) {
    Json names = Json::array();
    for (const std::size_t attribute : attributes)
      names.push_back(results.specification.parameters[attribute].name);
    shares.push_back({{"parameters", names}, {"share", share}});
  }
  return shares;
}

} // namespace

std::string results_json(const SearchResults &results) {
  const Exploration &exploration = results.exploration;
  const ExplorationPlan &plan = exploration.plan();
  const std::size_t most = results.top.value_or(usual_entries);
  Json json{{"format", ranking_format.text()},
            {"method", method_names[static_cast<std::size_t>(plan.method)]},
            {"goal", plan.maximises ? "max" : "min"},
            {"finished", !exploration.ask()},
            {"combinations", results.space.size()},
            {"tried", exploration.combinations_tried()},
            {"failed", exploration.failures().size()},
            {"runs", exploration.runs()},
            {"recalled_runs", results.recalled_runs}};

  auto ranking = exploration.ranking();
  if (!ranking.empty())
    json["best"] = winner_json(results, ranking.front());
  ranking.resize(std::min(ranking.size(), most));
  json["ranking"] = Json::array();
  for (const RankedCombination &entry : ranking)
    json["ranking"].push_back(
        {{"values", values_json(results, entry.combination)},
         {"cost", entry.cost},
         {"runs", entry.runs},
         {"lowest", entry.lowest},
         {"highest", entry.highest},
         {"near_best", entry.loss <= near_best}});
  json["failures"] = Json::array();
  for (const auto &[combination, cause] : exploration.failures())
    if (json["failures"].size() < most)
      json["failures"].push_back(
          {{"values", values_json(results, combination)}, {"cause", cause}});
  json["shares"] = shares_json(results);
  return runtime::json_text(
      json, "the ranking",
      [](const Json &, std::size_t depth) { return depth > 1; });
}

} // namespace apollo::tune
