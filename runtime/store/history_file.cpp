#include "store/history_file.hpp"

#include "store/json.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <limits>
#include <set>
#include <tuple>

namespace apollo::runtime {
namespace {

constexpr Format history_format{"apollo-history", 1};
// Generous guesses at punctuation, keys and digits.
constexpr std::size_t bytes_per_entry = 80;
constexpr std::size_t bytes_per_number = 22;

void limit(std::size_t count, std::size_t most, const char *what,
           const JsonValue &where) {
  if (count > most)
    where.reject("more than " + std::to_string(most) + " " + what);
}

std::string checked(const std::string &text, const JsonValue &where) {
  if (!is_storable(text))
    where.reject("the text " + excerpt(text) + " is too long or holds a NUL");
  return text;
}

std::string text_at(const JsonValue &object, std::string_view name) {
  return checked(object.at(name).text(), object.at(name));
}

Timing parse_timing(const JsonValue &json) {
  const auto &pair = json.items();
  if (pair.size() != 2)
    json.reject("a timing is a cost and a number of measurements");
  if (pair[0].number() <= 0)
    json.reject("a cost must be above zero");
  const std::uint64_t count = pair[1].count();
  if (count == 0 || count > std::numeric_limits<std::uint32_t>::max())
    json.reject("a number of measurements must be from 1 to 4294967295");
  return {checked(json.key(), json), pair[0].number(),
          static_cast<std::uint32_t>(count)};
}

Record parse_record(const JsonValue &json) {
  Record record{{text_at(json, "tag"), {}}, text_at(json, "winner"), {}};
  limit(json.at("problem").items().size(), most_coordinates, "coordinates",
        json);
  for (const JsonValue &coordinate : json.at("problem").items())
    record.problem.coordinates.push_back(coordinate.number());
  limit(json.at("timings").members().size(), most_timings_per_record, "timings",
        json);
  for (const JsonValue &timing : json.at("timings").members()) {
    if (record.timing_of(timing.key()) != nullptr)
      timing.reject(excerpt(timing.key()) + " has two timings");
    record.timings.push_back(parse_timing(timing));
  }
  if (record.timing_of(record.winner) == nullptr)
    json.reject("the winner " + excerpt(record.winner) + " has no timing");
  return record;
}

StoredSubject parse_subject(const JsonValue &json) {
  StoredSubject subject{text_at(json, "id"), text_at(json, "version"), {}};
  std::set<Problem> problems;
  limit(json.at("records").items().size(), most_records_per_subject, "records",
        json);
  for (const JsonValue &item : json.at("records").items()) {
    subject.records.push_back(parse_record(item));
    if (!problems.insert(subject.records.back().problem).second)
      item.reject("a second record of the same problem");
  }
  return subject;
}

double four_digits(double cost) {
  std::array<char, 32> text{};
  const char *end = std::to_chars(text.data(), text.data() + text.size(), cost,
                                  std::chars_format::scientific, 3)
                        .ptr;
  // Leaves the cost as it is if rounding takes it out of range.
  std::from_chars(text.data(), end, cost);
  return cost;
}

std::vector<const Timing *> kept_timings(const Record &record) {
  std::vector<const Timing *> kept;
  kept.reserve(record.timings.size());
  for (const Timing &timing : record.timings)
    kept.push_back(&timing);
  const auto rank = [&](const Timing *timing) {
    return std::tuple(timing->alternative != record.winner, timing->cost,
                      timing);
  };
  std::sort(kept.begin(), kept.end(),
            [&](auto *one, auto *other) { return rank(one) < rank(other); });
  kept.resize(std::min(kept.size(), most_timings_per_record));
  return kept;
}

/// Returns about how many bytes it took.
std::size_t write_record(JsonWriter &out, const Record &record) {
  std::size_t bytes = bytes_per_entry + record.problem.tag.size() +
                      record.winner.size() +
                      (bytes_per_number * record.problem.coordinates.size());
  out.begin_object(JsonWriter::Layout::one_line);
  out.key("tag").text(record.problem.tag).key("problem").begin_array();
  for (const double coordinate : record.problem.coordinates)
    out.number(coordinate + 0.0); // -0 would be read back as 0.
  out.end().key("winner").text(record.winner).key("timings").begin_object();
  for (const Timing *timing : kept_timings(record)) {
    out.key(timing->alternative).begin_array();
    out.number(four_digits(timing->cost)).count(timing->measurements).end();
    bytes += timing->alternative.size() + bytes_per_number;
  }
  out.end().end();
  return bytes;
}

} // namespace

HistoryFile parse_history(std::string_view json, const std::string &file) {
  const JsonDocument document(file, json, history_format);
  HistoryFile history{text_at(document.root(), "machine"), {}};
  std::set<std::pair<std::string, std::string>> keys;
  for (const JsonValue &item : document.root().at("subjects").items()) {
    const auto &subject = history.subjects.emplace_back(parse_subject(item));
    if (!keys.emplace(subject.id, subject.version).second)
      item.reject("a second entry for " + excerpt(subject.id));
  }
  return history;
}

std::string history_json(const HistoryFile &history, const std::string &file) {
  JsonWriter out(file, history_format);
  out.key("machine").text(history.machine).key("subjects").begin_array();
  std::size_t bytes = 0;
  for (const auto &[id, version, records] : history.subjects) {
    if (bytes >= most_history_bytes)
      break;
    bytes += bytes_per_entry + id.size() + version.size();
    out.begin_object().key("id").text(id).key("version").text(version);
    out.key("records").begin_array();
    const auto count = std::min(records.size(), most_records_per_subject);
    for (std::size_t i = 0; i < count && bytes < most_history_bytes; ++i)
      bytes += write_record(out, records[i]);
    out.end().end();
  }
  return out.end().finish();
}

} // namespace apollo::runtime
