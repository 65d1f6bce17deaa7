#include "support/settings.hpp"

#include "support/immortal.hpp"
#include "support/index_of.hpp"
#include "support/launcher.hpp"
#include "support/messages.hpp"
#include "support/strings.hpp"

#include <cstdlib>
#include <filesystem>
#include <vector>

namespace apollo::runtime {
namespace {

std::string variable(const char *name) {
  const char *raw = std::getenv(name);
  return raw != nullptr ? raw : "";
}

std::string normalised_variable(const char *name) {
  std::string value = variable(name);
  constexpr const char *blanks = " \t\r\n";
  value.erase(value.find_last_not_of(blanks) + 1);
  value.erase(0, value.find_first_not_of(blanks));
  return lower_case(value);
}

/// The position of the variable's value among `choices`, if it is set.
std::optional<std::size_t> choice(const char *name,
                                  const std::vector<std::string> &choices) {
  const std::string value = normalised_variable(name);
  if (value.empty())
    return std::nullopt;
  if (const auto index = index_of(choices, value); index < choices.size())
    return index;
  warn(std::string("ignoring ") + name + "=" + value + ": expected one of " +
       joined(choices, ", "));
  return std::nullopt;
}

std::string folder_from(const char *name, const char *unless_set = "") {
  std::string folder = variable(name);
  if (folder.empty())
    folder = unless_set;
  std::error_code error;
  const auto whole = std::filesystem::absolute(folder, error);
  return folder.empty() || error ? folder : whole.string();
}

Settings read_settings() {
  Settings result;
  result.mode = static_cast<Mode>(
      choice("APOLLO_MODE", {mode_names.begin(), mode_names.end()})
          .value_or(0));
  result.pins = Pins::parse(variable("APOLLO_VARIANT"));
  // The tuner would soon leave so slow a device.
  if (is_checking && !result.pins.for_others)
    result.pins.for_others = Variant{VariantKind::offload};
  result.folder = folder_from("APOLLO_DIR",
                              result.mode == Mode::record ? "apollo-data" : "");
  result.profile_folder = folder_from("APOLLO_PROFILE");
  result.model = variable("APOLLO_MODEL");
  const auto report = choice("APOLLO_REPORT", {"0", "1", "all"});
  result.report =
      report == 2U || (report == 1U && launched_rank().in_job.value_or(0) == 0);
  result.offload_is_mandatory =
      normalised_variable("OMP_TARGET_OFFLOAD") == "mandatory";
  result.offload_is_disabled = offload_is_disabled();
  return result;
}

} // namespace

bool offload_is_disabled() {
  return normalised_variable("OMP_TARGET_OFFLOAD") == "disabled";
}

bool residency_is_automatic() {
  return choice("APOLLO_RESIDENCY", {"off", "auto"}) == 1U;
}

Check requested_check() {
  if (std::getenv("APOLLO_CHECK") == nullptr)
    return Check::none;
  return static_cast<Check>(
      choice("APOLLO_CHECK", {"0", "1", "results"}).value_or(0));
}

const Settings &settings() {
  struct Once {
    Settings settings = read_settings();
  };
  return immortal<Once>().settings;
}

} // namespace apollo::runtime
