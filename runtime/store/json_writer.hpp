#pragma once

#include <nlohmann/json.hpp>

#include <cstddef>
#include <string>

namespace apollo::runtime {

using Json = nlohmann::ordered_json;

/// Whether an array or object goes on one line. The outermost has depth 0.
using IsOneLine = bool (*)(const Json &value, std::size_t depth);

/// Indented, with all text as storable_text() gives it. What a JsonDocument
/// would refuse (a number that is not finite, a limit passed) is a StoreError
/// in the name of `file`.
std::string json_text(const Json &document, const std::string &file,
                      IsOneLine is_one_line);

} // namespace apollo::runtime
