#include "session/features.hpp"

#include "session/caliper/caliper.hpp"
#include "store/text.hpp"
#include "support/immortal.hpp"
#include "support/messages.hpp"
#include "support/watch.hpp"

#include <apollo/features.hpp>

#include <array>
#include <atomic>
#include <cmath>
#include <mutex>
#include <set>

namespace apollo::runtime {
namespace {

constexpr std::size_t most_features = 256;
constexpr std::size_t most_feature_text_bytes = std::size_t{16} << 20U;

struct FeatureSlot {
  std::string name;
  std::atomic<double> number{missing_number};
  std::atomic<const char *> text{nullptr};
  std::atomic<bool> is_watched{false};
};

/// Only grows, so that reading it takes no lock.
struct FeatureStore {
  std::mutex mutex;
  std::array<FeatureSlot, most_features> slots;
  std::atomic<std::size_t> count{0};
  std::set<std::string, std::less<>> texts;
  std::size_t text_bytes = 0;
  std::atomic<std::uint32_t> changes{0};
};

/// It has no destructor, so it outlives the application's thread-local objects.
struct ThreadFeatures {
  std::array<FeatureView, most_features> values;
  std::uint32_t changes = 0;
};
thread_local ThreadFeatures thread_features;

bool is_same(FeatureView one, FeatureView other) {
  return one.text == other.text &&
         (one.number == other.number ||
          (std::isnan(one.number) && std::isnan(other.number)));
}

FeatureView stored_value(double number) {
  return {std::isfinite(number) ? number : missing_number, nullptr};
}

FeatureView stored_value(std::string_view text) {
  constexpr std::size_t bytes_of_a_node = 64;
  std::string stored = storable_text(text);
  auto &store = immortal<FeatureStore>();
  const std::lock_guard lock(store.mutex);
  auto found = store.texts.find(stored);
  if (found == store.texts.end()) {
    if (store.text_bytes > most_feature_text_bytes)
      return {};
    store.text_bytes += stored.size() + bytes_of_a_node;
    if (store.text_bytes > most_feature_text_bytes)
      warn("features have had 16 MiB of different texts; any new one counts as "
           "missing");
    found = store.texts.insert(std::move(stored)).first;
  }
  return {missing_number, found->c_str()};
}

FeatureView stored_attribute(const FeatureValue &value) {
  return std::visit([](const auto &held) { return stored_value(held); }, value);
}

FeatureView process_value(const FeatureSlot &slot) {
  const char *text = slot.text;
  return text != nullptr ? FeatureView{missing_number, text}
                         : FeatureView{slot.number, nullptr};
}

FeatureView own_value(std::size_t slot) {
  const FeatureView own = thread_features.values[slot];
  return own.is_set() ? own
                      : process_value(immortal<FeatureStore>().slots[slot]);
}

void set_for_process(std::size_t index, FeatureView value) {
  auto &store = immortal<FeatureStore>();
  FeatureSlot &slot = store.slots[index];
  if (is_same(process_value(slot), value))
    return;
  slot.number = value.number;
  if (slot.text != value.text)
    slot.text = value.text;
  if (slot.is_watched) {
    ++store.changes;
    close_routes();
  }
}

void set_for_thread(std::size_t index, FeatureView value) {
  const FeatureView before = own_value(index);
  thread_features.values[index] = value;
  if (immortal<FeatureStore>().slots[index].is_watched &&
      !is_same(before, own_value(index))) {
    ++thread_features.changes;
    close_routes();
  }
}

} // namespace

std::optional<std::size_t> feature_slot(std::string_view name) {
  auto &store = immortal<FeatureStore>();
  std::size_t slot = 0;
  const auto find = [&] {
    for (const std::size_t count = store.count; slot < count; ++slot)
      if (store.slots[slot].name == name)
        return true;
    return false;
  };
  if (find())
    return slot;
  if (!is_storable(name))
    return feature_slot(storable_text(name));

  const std::lock_guard lock(store.mutex);
  if (find())
    return slot;
  if (slot == most_features) {
    static std::atomic<bool> has_warned{false};
    if (!has_warned.exchange(true))
      warn("ignoring the feature " + excerpt(name) + " and any later ones: " +
           std::to_string(most_features) + " is the limit");
    return std::nullopt;
  }
  store.slots[slot].name = name;
  store.count = slot + 1;
  return slot;
}

const std::string &feature_name(std::size_t slot) {
  return immortal<FeatureStore>().slots[slot].name;
}

FeatureReading read_feature(std::size_t slot) {
  const FeatureView value = own_value(slot);
  if (value.is_set() || !caliper::is_in_use())
    return {value, false};
  const auto attribute = caliper::attribute(feature_name(slot));
  return {attribute ? stored_attribute(*attribute) : FeatureView{}, true};
}

void read_features(FeatureViews &all) {
  all.resize(immortal<FeatureStore>().count);
  for (std::size_t slot = 0; slot < all.size(); ++slot)
    all[slot] = own_value(slot);
  caliper::for_each_attribute(
      [&](std::string_view name, const FeatureValue &value) {
        const auto slot = feature_slot(name);
        if (!slot)
          return;
        all.resize(std::max(all.size(), *slot + 1));
        if (!all[*slot].is_set())
          all[*slot] = stored_attribute(value);
      });
}

void watch_feature(std::size_t slot) {
  immortal<FeatureStore>().slots[slot].is_watched = true;
}

std::uint32_t feature_version() {
  return (2 * (immortal<FeatureStore>().changes + thread_features.changes)) + 1;
}

Features application_features() {
  Features features;
  for (std::size_t slot = 0; slot < immortal<FeatureStore>().count; ++slot) {
    const FeatureView value = own_value(slot);
    if (value.text != nullptr)
      features.emplace(feature_name(slot), value.text);
    else if (value.is_set())
      features.emplace(feature_name(slot), value.number);
  }
  return features;
}

} // namespace apollo::runtime

namespace apollo::detail {
inline namespace APOLLO_INTERFACE {

void store_feature(FeatureScope scope, const char *name, double number,
                   const char *text) {
  using namespace runtime;
  if (name == nullptr || *name == '\0')
    return warn("ignoring a feature without a name");
  const auto slot = feature_slot(name);
  if (!slot)
    return;
  const FeatureView value = text != nullptr
                                ? stored_value(std::string_view(text))
                                : stored_value(number);
  if (scope == FeatureScope::thread)
    set_for_thread(*slot, value);
  else
    set_for_process(*slot, value);
}

} // namespace APOLLO_INTERFACE
} // namespace apollo::detail
