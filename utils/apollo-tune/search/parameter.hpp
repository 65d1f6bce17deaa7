// What a search varies: a name, and values from a list or a range.
#pragma once

#include "store/json.hpp"
#include "tuning/search/space.hpp"

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace apollo::tune {

inline constexpr std::size_t max_parameters = 32;
inline constexpr std::size_t max_parameter_values = 100'000;

struct Value {
  std::string text; ///< What the command gets.
  double number;    ///< What constraints compute with, or NaN.
};

struct Parameter {
  std::string name;
  std::vector<Value> values;
  /// Neighbouring values behave alike.
  bool is_ordered;
};

using Parameters = std::vector<Parameter>;

/// Text as it is, and a number as decimal_text() spells it.
std::string read_word(const runtime::JsonValue &value);

/// From the specification's member of that name.
Parameters read_parameters(const runtime::JsonValue &object);

std::optional<std::size_t> find_parameter(const Parameters &parameters,
                                          std::string_view name);

/// Each parameter's name, and the text of its value.
using NamedValues = std::vector<std::pair<std::string, std::string>>;
NamedValues values_at(const Parameters &parameters,
                      const runtime::Point &point);

/// Such as `eager=4096 copy=cma`.
std::string describe(const NamedValues &values);

} // namespace apollo::tune
