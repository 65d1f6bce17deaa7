#include "data/launch_data.hpp"

#include "support/containers.hpp"

namespace apollo::runtime {

std::vector<Mapping> LaunchData::note_mappings(ByteRange bytes) {
  auto found = mappings().find(bytes);
  for (const Mapping &mapping : found) {
    const auto same = [&](const Mapping &known) {
      return known.device == mapping.device && known.bytes == mapping.bytes;
    };
    if (!any_of(mapped, same))
      mapped.push_back(mapping);
  }
  return found;
}

void LaunchData::add(const IrregularExtents &extents) {
  append(origins, extents.origins);
  append(accesses, extents.accesses);
  append(slots, extents.slots);
  append(related, extents.related);
  for (const AccessRange &access : extents.accesses) {
    if (access.array < list_array())
      mappings().look_for_cuda_memory(access.bytes.begin);
    note_mappings(access.bytes);
  }
  check_assumptions(extents.accesses);
}

void LaunchData::check_assumptions(const std::vector<AccessRange> &ranges) {
  if (stores_to(ranges, assumed))
    obstacle = "it may overwrite a value that all its iterations read";
}

} // namespace apollo::runtime
