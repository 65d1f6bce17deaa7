#include "support/settings.hpp"

#include "support/messages.hpp"

#include <algorithm>
#include <cctype>
#include <cstdlib>
#include <string>
#include <vector>

namespace apollo::runtime {
namespace {

std::string normalised_variable(const char *name) {
  const char *raw = std::getenv(name);
  std::string value = raw != nullptr ? raw : "";
  constexpr const char *blanks = " \t\r\n";
  value.erase(value.find_last_not_of(blanks) + 1);
  value.erase(0, value.find_first_not_of(blanks));
  for (char &letter : value)
    letter =
        static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  return value;
}

/// The position of the variable's value among `choices`, if it is set.
std::optional<std::size_t> choice(const char *name,
                                  const std::vector<std::string> &choices) {
  const std::string value = normalised_variable(name);
  if (value.empty())
    return std::nullopt;
  const auto found = std::find(choices.begin(), choices.end(), value);
  if (found != choices.end())
    return found - choices.begin();

  std::string expected;
  for (const std::string &known : choices)
    expected += (expected.empty() ? "" : ", ") + known;
  warn(std::string("ignoring ") + name + "=" + value + ": expected one of " +
       expected);
  return std::nullopt;
}

Settings read_settings() {
  Settings result;
  result.tune = choice("APOLLO_MODE", {"tune", "off"}) != 1U;
  if (const auto forced = choice("APOLLO_VARIANT",
                                 {variant_names.begin(), variant_names.end()}))
    result.forced = static_cast<Variant>(*forced);
  result.report = choice("APOLLO_REPORT", {"0", "1"}) == 1U;
  const std::string offload = normalised_variable("OMP_TARGET_OFFLOAD");
  result.offload_is_mandatory = offload == "mandatory";
  result.offload_is_disabled = offload == "disabled";
  return result;
}

} // namespace

const Settings &settings() {
  static const Settings once = read_settings();
  return once;
}

} // namespace apollo::runtime
