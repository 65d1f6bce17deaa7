#include "search/invocation.hpp"
#include "search/results.hpp"

namespace apollo::tune {
namespace {

using runtime::JsonWriter;

constexpr runtime::Format ranking_format{"apollo-ranking", 1};
constexpr auto compact = JsonWriter::Layout::one_line;
/// What surely fits the limits of a JSON file.
constexpr std::size_t usual_entries = 10'000;

void write_values(JsonWriter &out, const SearchResults &results,
                  std::size_t combination) {
  const Parameters &parameters = results.specification.parameters;
  const runtime::Point &point = results.space.point(combination);
  out.key("values").begin_object(compact);
  for (std::size_t i = 0; i < point.size(); ++i)
    out.key(parameters[i].name).text(parameters[i].values[point[i]].text);
  out.end();
}

void write_winner(JsonWriter &out, const SearchResults &results,
                  const RankedCombination &winner) {
  const Invocation invocation = make_invocation(
      results.specification, results.space.point(winner.combination));
  out.key("best").begin_object();
  write_values(out, results, winner.combination);
  out.key("cost").number(winner.cost);
  out.key("command").begin_array(compact);
  for (const std::string &argument : invocation.arguments)
    out.text(argument);
  out.end().key("environment").begin_object();
  for (const auto &[name, value] : invocation.environment)
    if (value)
      out.key(name).text(*value);
  out.end().key("unset").begin_array(compact);
  for (const auto &[name, value] : invocation.environment)
    if (!value)
      out.text(name);
  out.end().end();
}

void write_shares(JsonWriter &out, const SearchResults &results) {
  out.key("shares").begin_array();
  for (const auto &[attributes, share] : results.exploration.shares()) {
    out.begin_object(compact).key("parameters").begin_array();
    for (const std::size_t attribute : attributes)
      out.text(results.specification.parameters[attribute].name);
    out.end().key("share").number(share).end();
  }
  out.end();
}

} // namespace

std::string results_json(const SearchResults &results) {
  const Exploration &exploration = results.exploration;
  const ExplorationPlan &plan = exploration.plan();
  const std::size_t most = results.top.value_or(usual_entries);
  JsonWriter out("the ranking", ranking_format);
  out.key("method").text(method_names[static_cast<std::size_t>(plan.method)]);
  out.key("goal").text(plan.maximises ? "max" : "min");
  out.key("finished").boolean(!exploration.ask());
  out.key("combinations").count(results.space.size());
  out.key("tried").count(exploration.combinations_tried());
  out.key("failed").count(exploration.failures().size());
  out.key("runs").count(exploration.runs());
  out.key("recalled_runs").count(results.recalled_runs);

  auto ranking = exploration.ranking();
  if (!ranking.empty())
    write_winner(out, results, ranking.front());
  ranking.resize(std::min(ranking.size(), most));
  out.key("ranking").begin_array();
  for (const RankedCombination &entry : ranking) {
    write_values(out.begin_object(compact), results, entry.combination);
    out.key("cost").number(entry.cost).key("runs").count(entry.runs);
    out.key("lowest").number(entry.lowest).key("highest").number(entry.highest);
    out.key("near_best").boolean(entry.loss <= near_best).end();
  }
  out.end().key("failures").begin_array();
  std::size_t left = most;
  for (const auto &[combination, cause] : exploration.failures()) {
    if (left-- == 0)
      break;
    write_values(out.begin_object(compact), results, combination);
    out.key("cause").text(cause).end();
  }
  write_shares(out.end(), results);
  return out.finish();
}

} // namespace apollo::tune
