#include "data/staging/block.hpp"

namespace apollo::runtime {

ByteUses::ByteUses(const std::vector<AccessRange> &accesses) {
  ByteRanges filled;
  for (const AccessRange &access : accesses) {
    (access.use == Use::read ? needed : written).add(access.bytes);
    if (access.use == Use::fill)
      filled.add(access.bytes);
    if (access.is_exact)
      certain.add(access.bytes);
  }
  with_gaps = written - filled;
  needed.add(with_gaps);
}

ByteUses ByteUses::operator-(const ByteRanges &persistent) const {
  ByteUses rest = *this;
  for (ByteRanges *part : {&rest.needed, &rest.written, &rest.with_gaps})
    *part = *part - persistent;
  return rest;
}

StagedBlock::StagedBlock(ByteRange host,
                         std::vector<DeviceAllocation> allocations,
                         const std::vector<AccessRange> &accesses)
    : bytes(host), allocations(std::move(allocations)),
      place{host, 0, Presence::own_address},
      persistent(union_of(this->allocations)), all(accesses),
      from_host(all - persistent) {
  for (const DeviceAllocation &allocation : this->allocations)
    if (allocation.bytes.contains(bytes) && !allocation.is_misaligned) {
      place = allocation;
      is_in_allocation = true;
    }
}

std::optional<std::uintptr_t>
StagedBlock::clause_address(std::uintptr_t host) const {
  if (place.presence == Presence::none)
    return std::nullopt;
  return place.presence == Presence::host_address ? host : device_address(host);
}

/// One copy for each allocation, because those are apart on the device.
void StagedBlock::copy_persistent(Copies &before_kernel,
                                  Copies &after_kernel) const {
  if (!needs_buffer())
    return;
  for (const DeviceAllocation &allocation : allocations) {
    for (const ByteRange part : ByteRanges(allocation.bytes) & all.needed)
      before_kernel.push_back(Copy::on_device(place.address_of(part.begin),
                                              allocation.address_of(part.begin),
                                              part.size()));
    for (const ByteRange part : ByteRanges(allocation.bytes) & all.written)
      after_kernel.push_back(Copy::on_device(allocation.address_of(part.begin),
                                             place.address_of(part.begin),
                                             part.size()));
  }
}

} // namespace apollo::runtime
