// Shows a launch in Caliper's profiles.
#include "session/caliper/c_api.hpp"
#include "session/caliper/caliper.hpp"
#include "support/immortal.hpp"

namespace apollo::runtime::caliper {
namespace {

struct RegionAttributes {
  /// Thread scope whatever the default, since threads launch side by side.
  static Id create(const char *name) {
    return cali_create_attribute(name, type_string,
                                 property_nested | property_thread_scope);
  }

  Id kernel = create("apollo.kernel");
  Id variant = create("apollo.variant");
};

} // namespace

Region::Region(const char *kernel, const char *variant) : is_open(is_in_use()) {
  if (!is_open)
    return;
  cali_begin_string(immortal<RegionAttributes>().kernel, kernel);
  cali_begin_string(immortal<RegionAttributes>().variant, variant);
}

Region::~Region() {
  if (!is_open)
    return;
  cali_end(immortal<RegionAttributes>().variant);
  cali_end(immortal<RegionAttributes>().kernel);
}

} // namespace apollo::runtime::caliper
