// Reads Caliper's attributes as features.
#include "session/caliper/caliper.hpp"
#include "session/caliper/channels.hpp"
#include "support/strings.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

namespace apollo::runtime::caliper {
namespace {

/// A snapshot has at most 120 entries, of at most 30 bytes.
constexpr std::size_t snapshot_bytes = 4096;

struct Setting {
  Id attribute;
  std::optional<FeatureValue> value;
};

bool has_property(Id attribute, int property) {
  return (cali_attribute_properties(attribute) & property) != 0;
}

bool is_feature(Id attribute, std::string_view name) {
  return !name.empty() && !starts_with(name, "cali.") &&
         !starts_with(name, "apollo.") &&
         !has_property(attribute, property_hidden);
}

/// Some of Caliper's functions count the terminator and some do not.
std::string to_text(Value value) {
  const std::string_view text(value.as_string, cali_variant_get_size(value));
  return std::string(text.substr(0, text.find('\0')));
}

/// Nothing for an unset attribute, an address or a blob.
std::optional<FeatureValue> to_feature(Value value) {
  switch (value.type()) {
  case type_int:
    return static_cast<double>(value.as_int);
  case type_uint:
    return static_cast<double>(value.as_uint);
  case type_bool:
    return value.as_bool ? 1.0 : 0.0;
  case type_double:
    if (std::isfinite(value.as_double))
      return value.as_double;
    return std::nullopt;
  case type_string:
    return to_text(value);
  default:
    return std::nullopt;
  }
}

void prepend_region(std::optional<FeatureValue> &value,
                    const std::string &region) {
  if (auto *path = value ? std::get_if<std::string>(&*value) : nullptr)
    path->insert(0, region + '/');
}

/// An attribute that was begun several times comes innermost first.
int add_setting(void *context, Id attribute, Value value) {
  auto &settings = *static_cast<std::vector<Setting> *>(context);
  const auto inner =
      std::find_if(settings.begin(), settings.end(), [&](const Setting &each) {
        return each.attribute == attribute;
      });
  if (inner == settings.end())
    settings.push_back({attribute, to_feature(value)});
  else if (value.type() == type_string &&
           has_property(attribute, property_nested))
    prepend_region(inner->value, to_text(value));
  return 1;
}

std::vector<Setting> current_settings() {
  std::vector<Setting> settings;
  const std::optional<Id> channel = snapshot_channel();
  // Caliper has no snapshot for a thread until that calls something like this.
  if (!channel || cali_find_attribute("cali.channel") == invalid_id)
    return settings;
  std::array<unsigned char, snapshot_bytes> snapshot;
  if (cali_channel_pull_snapshot(*channel, scope_process | scope_thread,
                                 snapshot.size(), snapshot.data()) != 0)
    cali_unpack_snapshot(snapshot.data(), nullptr, add_setting, &settings);
  return settings;
}

} // namespace

void for_each_attribute(
    const std::function<void(std::string_view name, FeatureValue)> &visit) {
  if (!is_in_use())
    return;
  for (auto &[attribute, value] : current_settings()) {
    const char *const name = cali_attribute_name(attribute);
    if (value && name != nullptr && is_feature(attribute, name))
      visit(name, std::move(*value));
  }
}

std::optional<FeatureValue> attribute(const std::string &name) {
  if (!is_in_use())
    return std::nullopt;
  const Id wanted = cali_find_attribute(name.c_str());
  if (wanted == invalid_id || !is_feature(wanted, name))
    return std::nullopt;
  if (!has_property(wanted, property_nested))
    return to_feature(cali_get(wanted));
  for (Setting &setting : current_settings())
    if (setting.attribute == wanted)
      return std::move(setting.value);
  return std::nullopt;
}

} // namespace apollo::runtime::caliper
