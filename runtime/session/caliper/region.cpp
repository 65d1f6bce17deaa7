// Shows a launch in Caliper's profiles.
#include "session/caliper/c_api.hpp"
#include "session/caliper/caliper.hpp"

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

const RegionAttributes &region_attributes() {
  static const RegionAttributes attributes;
  return attributes;
}

} // namespace

Region::Region(const char *kernel, const char *variant) : is_open(is_in_use()) {
  if (!is_open)
    return;
  cali_begin_string(region_attributes().kernel, kernel);
  cali_begin_string(region_attributes().variant, variant);
}

Region::~Region() {
  if (!is_open)
    return;
  cali_end(region_attributes().variant);
  cali_end(region_attributes().kernel);
}

} // namespace apollo::runtime::caliper
