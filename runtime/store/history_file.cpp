#include "store/history_file.hpp"

#include "store/json.hpp"
#include "store/json_writer.hpp"

#include <algorithm>
#include <limits>
#include <set>

namespace apollo::runtime {
namespace {

constexpr Format history_format{"apollo-history", 1};
// Generous guesses at punctuation, keys and digits.
constexpr std::size_t bytes_per_entry = 80;
constexpr std::size_t bytes_per_number = 22;

Timing parse_timing(const JsonValue &json) {
  const auto &pair = json.items();
  if (pair.size() != 2)
    json.reject("a timing is a cost and a number of measurements");
  if (pair[0].number() <= 0)
    json.reject("a cost must be above zero");
  const std::uint64_t count = pair[1].count();
  if (count == 0 || count > std::numeric_limits<std::uint32_t>::max())
    json.reject("a number of measurements must be from 1 to 4294967295");
  return {json.key(), pair[0].number(), static_cast<std::uint32_t>(count)};
}

Record parse_record(const JsonValue &json) {
  Record record{{json.at("tag").text(), {}}, json.at("winner").text(), {}};
  json.check_limit(json.at("problem").items().size(), most_coordinates,
                   "coordinates");
  for (const JsonValue &coordinate : json.at("problem").items())
    record.problem.coordinates.push_back(coordinate.number());
  json.check_limit(json.at("timings").members().size(), most_timings_per_record,
                   "timings");
  for (const JsonValue &timing : json.at("timings").members())
    record.timings.push_back(parse_timing(timing));
  if (record.timing_of(record.winner) == nullptr)
    json.reject("the winner " + excerpt(record.winner) + " has no timing");
  return record;
}

StoredSubject parse_subject(const JsonValue &json) {
  StoredSubject subject{{json.at("id").text(), json.at("version").text()}, {}};
  std::set<Problem> problems;
  json.check_limit(json.at("records").items().size(), most_records_per_subject,
                   "records");
  for (const JsonValue &item : json.at("records").items()) {
    subject.records.push_back(parse_record(item));
    if (!problems.insert(subject.records.back().problem).second)
      item.reject("a second record of the same problem");
  }
  return subject;
}

/// The winner, and then the fastest.
std::vector<Timing> kept_timings(const Record &record) {
  std::vector<Timing> kept = record.timings;
  const auto rank = [&](const Timing &timing) {
    return std::tuple(timing.alternative != record.winner, timing.cost,
                      std::string_view(timing.alternative));
  };
  std::sort(kept.begin(), kept.end(), [&](const Timing &a, const Timing &b) {
    return rank(a) < rank(b);
  });
  kept.resize(std::min(kept.size(), most_timings_per_record));
  return kept;
}

/// Adds to `bytes` about how many it will take.
Json record_json(const Record &record, std::size_t &bytes) {
  Json problem = Json::array();
  for (const double coordinate : record.problem.coordinates)
    problem.push_back(coordinate + 0.0); // -0 would be read back as 0.
  bytes += bytes_per_entry + record.problem.tag.size() + record.winner.size() +
           (bytes_per_number * problem.size());
  Json timings = Json::object();
  for (const auto &[alternative, cost, measurements] : kept_timings(record)) {
    timings[alternative] = {round_to_digits(cost, 4), measurements};
    bytes += alternative.size() + bytes_per_number;
  }
  return {{"tag", record.problem.tag},
          {"problem", std::move(problem)},
          {"winner", record.winner},
          {"timings", std::move(timings)}};
}

} // namespace

HistoryFile parse_history(std::string_view json, const std::string &file) {
  const JsonDocument document(file, json, history_format);
  HistoryFile history{document.root().at("machine").text(), {}};
  std::set<SubjectKey> keys;
  for (const JsonValue &item : document.root().at("subjects").items()) {
    const auto &subject = history.subjects.emplace_back(parse_subject(item));
    if (!keys.insert(subject.key).second)
      item.reject("a second entry for " + excerpt(subject.key.id));
  }
  return history;
}

std::string history_json(const HistoryFile &history, const std::string &file) {
  Json subjects = Json::array();
  std::size_t bytes = 0;
  for (const auto &[key, records] : history.subjects) {
    if (bytes >= most_history_bytes)
      break;
    bytes += bytes_per_entry + key.id.size() + key.version.size();
    Json kept = Json::array();
    const auto count = std::min(records.size(), most_records_per_subject);
    for (std::size_t i = 0; i < count && bytes < most_history_bytes; ++i)
      kept.push_back(record_json(records[i], bytes));
    subjects.push_back({{"id", key.id},
                        {"version", key.version},
                        {"records", std::move(kept)}});
  }
  return json_text({{"format", history_format.text()},
                    {"machine", history.machine},
                    {"subjects", std::move(subjects)}},
                   file, [](const Json &value, std::size_t) {
                     return value.contains("winner");
                   });
}

} // namespace apollo::runtime
