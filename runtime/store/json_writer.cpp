#include "store/json.hpp"

#include <cmath>

namespace apollo::runtime {
namespace {

/// Stored text has no other character that JSON must escape.
std::string json_string(std::string_view text) {
  std::string result = "\"";
  for (const char character : storable_text(text)) {
    if (character == '\n')
      result += "\\n";
    else if (character == '\t')
      result += "\\t";
    else if (character == '"' || character == '\\')
      result += {'\\', character};
    else
      result += character;
  }
  return result + '"';
}

[[noreturn]] void refuse_json(const std::string &file, std::size_t limit,
                              const char *unit) {
  throw StoreError(file, "cannot write it: it would have more than " +
                             std::to_string(limit) + ' ' + unit);
}

} // namespace

JsonWriter::JsonWriter(std::string file, const Format &format)
    : file(std::move(file)) {
  begin_object().key("format").text(format.text());
}

void JsonWriter::separate() {
  if (levels.empty())
    return;
  Level &level = levels.back();
  if (!level.is_empty)
    out += ',';
  if (level.layout == Layout::lines)
    out.append("\n").append(2 * levels.size(), ' ');
  else if (!level.is_empty)
    out += ' ';
  level.is_empty = false;
}

JsonWriter &JsonWriter::put(std::string_view token) {
  if (++values > most_json_values)
    refuse_json(file, most_json_values, "values");
  if (!follows_key)
    separate();
  follows_key = false;
  out += token;
  return *this;
}

JsonWriter &JsonWriter::key(std::string_view name) {
  separate();
  out += json_string(name) + ": ";
  follows_key = true;
  return *this;
}

JsonWriter &JsonWriter::begin(std::string_view opener, char closer,
                              Layout layout) {
  if (levels.size() == most_json_depth)
    refuse_json(file, most_json_depth, "levels");
  put(opener);
  if (!levels.empty() && levels.back().layout == Layout::one_line)
    layout = Layout::one_line;
  levels.push_back({closer, layout, true});
  return *this;
}

JsonWriter &JsonWriter::begin_object(Layout layout) {
  return begin("{", '}', layout);
}

JsonWriter &JsonWriter::begin_array(Layout layout) {
  return begin("[", ']', layout);
}

JsonWriter &JsonWriter::end() {
  const Level level = levels.back();
  levels.pop_back();
  if (level.layout == Layout::lines && !level.is_empty)
    out.append("\n").append(2 * levels.size(), ' ');
  out += level.closer;
  return *this;
}

JsonWriter &JsonWriter::text(std::string_view value) {
  return put(json_string(value));
}

JsonWriter &JsonWriter::number(double value) {
  if (!std::isfinite(value))
    throw StoreError(file, "cannot write it: a number is not finite");
  return put(number_text(value));
}

JsonWriter &JsonWriter::count(std::uint64_t value) {
  return put(std::to_string(value));
}

JsonWriter &JsonWriter::boolean(bool value) {
  return put(value ? "true" : "false");
}

std::string JsonWriter::finish() {
  while (!levels.empty())
    end();
  out += '\n';
  if (out.size() > most_json_bytes)
    refuse_json(file, most_json_bytes, "bytes");
  return std::move(out);
}

} // namespace apollo::runtime
