// A packet is a byte with its version, and then MessagePack.
#include "session/packet.hpp"

#include "support/quiet_arithmetic.hpp"

#include <nlohmann/json.hpp>

#include <stdexcept>

namespace apollo::runtime {

/// Raise it with any change to what packets hold: the programs of one job may
/// use different installations.
constexpr char packet_version = 2;

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Problem, tag, coordinates)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Timing, alternative, cost, measurements)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Record, problem, winner, timings)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SubjectKey, id, version)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(JobHistories, stored, findings)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SampleRun, machine, mode)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Subject, kernel, body_hash, location, func,
                                   default_variant, instructions)

/// Rows are many, so they are arrays, with codes in place of texts.
void to_json(nlohmann::json &json, const SampleTable &table) {
  json = {{"runs", table.runs()},
          {"subjects", table.subjects()},
          {"columns", nullptr},
          {"texts", nullptr},
          {"rows", nullptr}};
  for (const FeatureColumn &column : table.columns())
    json["columns"].push_back(column.name());
  for (TextCode code = 1; code < table.text_count(); ++code)
    json["texts"].push_back(table.text(code));
  for (std::size_t row = 0; row < table.size(); ++row) {
    const Sample &sample = table.samples()[row];
    nlohmann::json cells{sample.run,         sample.subject,
                         sample.variant,     sample.num_indices,
                         sample.nanoseconds, sample.launches,
                         sample.elapsed_ns};
    for (const FeatureColumn &column : table.columns())
      cells.push_back(column.is_text() ? nlohmann::json(column.text(row))
                                       : nlohmann::json(column.number(row)));
    json["rows"].push_back(std::move(cells));
  }
}

/// Everything gets the index that it had.
void from_json(const nlohmann::json &json, SampleTable &table) {
  for (const auto &run : json.at("runs"))
    table.add_run(run.get<SampleRun>());
  for (const auto &subject : json.at("subjects"))
    table.add_subject(subject.get<Subject>());
  for (const auto &name : json.at("columns"))
    table.add_column(name.get<std::string>());
  for (const auto &text : json.at("texts"))
    table.intern(text.get<std::string>());
  for (const auto &row : json.at("rows")) {
    std::size_t cell = 0;
    const auto next = [&]() -> const nlohmann::json & {
      return row.at(cell++);
    };
    table.append({next(), next(), next(), next(), next(), next(), next()});
    for (std::size_t column = 0; column < table.columns().size(); ++column) {
      if (table.columns()[column].is_text())
        table.set_text(column, next());
      else
        table.set_number(column, next());
    }
  }
}

template <class Value> std::string pack(const Value &value) {
  const QuietArithmetic arithmetic;
  std::string packet(1, packet_version);
  nlohmann::json::to_msgpack(value, packet);
  return packet;
}

template <class Value> Value unpack(std::string_view packet) {
  if (packet.empty() || packet.front() != packet_version)
    throw std::runtime_error("it comes from another version of Apollo");
  return nlohmann::json::from_msgpack(packet.substr(1)).get<Value>();
}

template std::string pack(const SampleTable &);
template std::string pack(const RecordsByMachine &);
template std::string pack(const JobHistories &);
template SampleTable unpack(std::string_view);
template RecordsByMachine unpack(std::string_view);
template JobHistories unpack(std::string_view);

} // namespace apollo::runtime
