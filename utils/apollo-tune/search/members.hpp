// Reading JSON that people type, where a misspelt name must not pass.
#pragma once

#include "store/json.hpp"

#include <string>
#include <string_view>
#include <vector>

namespace apollo::tune {

using Names = std::vector<std::string_view>;

/// Rejects the text `source` for a mistake inside it, and quotes it.
[[noreturn]] void reject_in(const runtime::JsonValue &source,
                            const std::string &cause);

/// Rejects the first member of `object` that is not one of `known`.
void allow_members(const runtime::JsonValue &object, const Names &known);

/// Which of `choices` the text `value` is.
std::size_t read_choice(const runtime::JsonValue &value, const Names &choices);

/// Text as it is, and a number as decimal_text() spells it.
std::string read_word(const runtime::JsonValue &value);

} // namespace apollo::tune
