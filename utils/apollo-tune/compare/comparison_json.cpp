#include "compare/comparison.hpp"
#include "store/json_writer.hpp"
#include "store/text.hpp"

namespace apollo::tune {
namespace {

using runtime::Json;

constexpr runtime::Format comparison_format{"apollo-comparison", 1};
constexpr std::size_t most_json_changes = 100;

Json with_times(Json json, const TimeChange &time) {
  json["as_written_seconds"] = time.as_written;
  json["tuned_seconds"] = time.tuned;
  json["speed_up"] = time.speed_up ? Json(*time.speed_up) : Json();
  json["interval"] = time.interval ? Json(*time.interval) : Json();
  json["resolved"] = time.is_resolved();
  return json;
}

Json output_json(const NamedOutputCheck &output) {
  const OutputCheck &check = output.check;
  Json json{{"source", output.source},
            {"lines", check.lines},
            {"varying_lines", check.varying_lines},
            {"rounding", check.rounding},
            {"reordered", check.is_reordered},
            {"changed_lines", check.changes.size()},
            {"changes", Json::array()}};
  for (const auto &[as_written, tuned] : check.changes)
    if (json["changes"].size() < most_json_changes)
      json["changes"].push_back({{"as_written", as_written}, {"tuned", tuned}});
  return json;
}

} // namespace

std::string comparison_json(const Comparison &comparison) {
  Json json = with_times(
      {{"format", comparison_format.text()}, {"command", comparison.command}},
      comparison.whole);
  json["output_differed"] = comparison.has_output_changed();
  for (const char *list : {"rounds", "loops", "outputs"})
    json[list] = Json::array();
  for (std::size_t i = 0; i < comparison.seconds_tuned.size(); ++i)
    json["rounds"].push_back(
        {{"as_written_seconds", comparison.seconds_as_written[i]},
         {"tuned_seconds", comparison.seconds_tuned[i]}});
  for (const auto &[loop, variant, places, time] : comparison.loops)
    json["loops"].push_back(with_times({{"location", loop.location},
                                        {"function", loop.function},
                                        {"places", places},
                                        {"variant", variant}},
                                       time));
  for (const NamedOutputCheck &output : comparison.outputs)
    json["outputs"].push_back(output_json(output));
  json["outside_loops"] = with_times(Json::object(), comparison.outside_loops);
  json["hints"] = comparison.hints;
  return runtime::json_text(
      json, "the comparison",
      [](const Json &, std::size_t depth) { return depth >= 2; });
}

} // namespace apollo::tune
