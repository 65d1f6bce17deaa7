// Json::dump() puts either the whole document or each number on a line. Errors
// name lines and people read these files, so here a line holds one record.
#include "store/json_writer.hpp"

#include "store/json.hpp"

#include <cmath>

namespace apollo::runtime {
namespace {

struct JsonLayout {
  void limit(std::size_t count, std::size_t most, const char *unit) const {
    if (count > most)
      throw StoreError(file, "cannot write it: it would have more than " +
                                 std::to_string(most) + ' ' + unit);
  }

  void add_text(const std::string &text) {
    out += Json(storable_text(text)).dump();
  }

  void add(const Json &value, std::size_t depth, bool in_one_line) {
    limit(++values, most_json_values, "values");
    if (value.is_structured())
      add_container(value, depth, in_one_line || is_one_line(value, depth));
    else if (value.is_string())
      add_text(value.get<std::string>());
    else if (!value.is_number_float())
      out += value.dump();
    else if (std::isfinite(value.get<double>()))
      out += number_text(value.get<double>());
    else
      throw StoreError(file, "cannot write it: a number is not finite");
  }

  void add_container(const Json &value, std::size_t depth, bool in_one_line) {
    limit(depth + 1, most_json_depth, "levels");
    out += value.is_object() ? '{' : '[';
    for (auto item = value.begin(); item != value.end(); ++item) {
      if (item != value.begin())
        out += in_one_line ? ", " : ",";
      if (!in_one_line)
        out.append("\n").append(2 * (depth + 1), ' ');
      if (value.is_object()) {
        add_text(item.key());
        out += ": ";
      }
      add(*item, depth + 1, in_one_line);
    }
    if (!in_one_line && !value.empty())
      out.append("\n").append(2 * depth, ' ');
    out += value.is_object() ? '}' : ']';
  }

  const std::string &file;
  IsOneLine is_one_line;
  std::string out;
  std::size_t values = 0;
};

} // namespace

std::string json_text(const Json &document, const std::string &file,
                      IsOneLine is_one_line) {
  JsonLayout layout{file, is_one_line, {}};
  layout.add(document, 0, false);
  layout.out += '\n';
  layout.limit(layout.out.size(), most_json_bytes, "bytes");
  return std::move(layout.out);
}

} // namespace apollo::runtime
