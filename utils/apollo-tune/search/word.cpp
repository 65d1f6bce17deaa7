#include "search/word.hpp"

namespace apollo::tune {

Word::Word(const runtime::JsonValue &source, const Parameters &parameters)
    : written(read_word(source)) {
  std::string_view rest = written;
  while (!rest.empty()) {
    const char first = rest.front();
    const bool is_doubled =
        runtime::starts_with(rest, "{{") || runtime::starts_with(rest, "}}");
    if (is_doubled || (first != '{' && first != '}')) {
      between.back() += first;
      rest.remove_prefix(is_doubled ? 2 : 1);
      continue;
    }
    const std::size_t close = rest.find('}');
    if (first == '}' || close == rest.npos)
      source.reject_text("a brace has no partner; write {{ or }} for a brace");
    const std::string_view name = rest.substr(1, close - 1);
    const auto index = find_parameter(parameters, name);
    if (!index)
      source.reject_text(runtime::excerpt(name) +
                         " is not a parameter; write {{ or }} for a brace");
    indices.push_back(*index);
    between.emplace_back();
    rest.remove_prefix(close + 1);
  }
}

std::optional<std::string> Word::expand(const Parameters &parameters,
                                        const runtime::Point &point) const {
  std::string result = between.front();
  for (std::size_t i = 0; i < indices.size(); ++i) {
    const std::size_t index = indices[i];
    result += parameters[index].values[point[index]].text + between[i + 1];
  }
  if (result.empty() && !indices.empty())
    return std::nullopt;
  return result;
}

} // namespace apollo::tune
