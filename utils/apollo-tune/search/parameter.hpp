// What a search varies: a name, and values from a list or a range.
#pragma once

#include "store/json.hpp"
#include "tuning/search/space.hpp"

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace apollo::tune {

inline constexpr std::size_t most_parameters = 32;
inline constexpr std::size_t most_parameter_values = 100'000;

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

/// From the specification's member of that name.
Parameters read_parameters(const runtime::JsonValue &object);

std::optional<std::size_t> find_parameter(const Parameters &parameters,
                                          std::string_view name);

/// How much of the start of `text` could be a parameter's name.
std::size_t name_length(std::string_view text);

/// Such as `eager=4096 copy=cma`.
std::string describe_values(const Parameters &parameters,
                            const runtime::Point &point);

} // namespace apollo::tune
