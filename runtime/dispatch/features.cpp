#include "dispatch/features.hpp"

#include "support/immortal.hpp"
#include "support/messages.hpp"

#include <apollo/features.hpp>

#include <mutex>

namespace apollo::runtime {
namespace {

struct Store {
  std::mutex mutex;
  Features values;
};

void store(const char *name, FeatureValue value) {
  if (name == nullptr || *name == '\0')
    return warn("ignoring set_feature without a name");
  auto &features = immortal<Store>();
  const std::lock_guard lock(features.mutex);
  features.values.insert_or_assign(name, std::move(value));
}

} // namespace

Features application_features() {
  auto &features = immortal<Store>();
  const std::lock_guard lock(features.mutex);
  return features.values;
}

} // namespace apollo::runtime

namespace apollo::detail {
inline namespace APOLLO_INTERFACE {

void store_number(const char *name, double value) {
  runtime::store(name, value);
}

void store_text(const char *name, const char *value) {
  runtime::store(name, value != nullptr ? value : "");
}

} // namespace APOLLO_INTERFACE
} // namespace apollo::detail
