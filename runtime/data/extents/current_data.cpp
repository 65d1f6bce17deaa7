#include "data/extents/current_data.hpp"

#include "data/residency/residency.hpp"
#include "device/device.hpp"
#include "device/host_memory.hpp"

#include <omp.h>

#include <algorithm>

namespace apollo::runtime {

bool read_current(void *into, ByteRange bytes, Content content,
                  detail::Address address, std::vector<Mapping> mapped) {
  auto *copy = static_cast<char *>(into);
  if (std::none_of(mapped.begin(), mapped.end(),
                   [](const Mapping &one) { return one.is_device_memory; })) {
    residency().refresh_host(bytes);
    if (address == detail::Address::valid)
      read_unsanitized(copy, bytes);
    else if (!read_speculatively(copy, bytes))
      return false;
    // As in a map clause, it is the host's pointer that names an array.
    if (content == Content::pointer)
      return true;
  }

  // A launch prefers the default device, so its copy comes last.
  std::partition(mapped.begin(), mapped.end(), [](const Mapping &other) {
    return other.device != omp_get_default_device();
  });
  for (const Mapping &mapping : mapped) {
    const Device device(mapping.device);
    const ByteRange part = intersect(bytes, mapping.bytes);
    device.transfer({Copy::download(
        copy + (part.begin - bytes.begin),
        device.allocation_of(mapping).address_of(part.begin), part.size())});
  }
  return true;
}

} // namespace apollo::runtime
