#include "data/staging/block.hpp"

namespace apollo::runtime {
namespace {

ByteRanges bytes_of(const std::vector<DeviceAllocation> &allocations) {
  ByteRanges bytes;
  for (const DeviceAllocation &allocation : allocations)
    bytes.add(allocation.bytes);
  return bytes;
}

} // namespace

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

Block::Block(ByteRange host, std::vector<DeviceAllocation> allocations,
             const std::vector<AccessRange> &accesses)
    : whole(host), allocations(std::move(allocations)),
      place{host, 0, Presence::own_address},
      persistent(bytes_of(this->allocations)), all(accesses),
      from_host(all - persistent) {
  for (const DeviceAllocation &allocation : this->allocations)
    if (allocation.bytes.contains(whole) && !allocation.is_misaligned)
      home = allocation;
}

std::optional<std::uintptr_t> Block::clause_address(std::uintptr_t host) const {
  const Presence presence = home.value_or(place).presence;
  if (presence == Presence::none)
    return std::nullopt;
  return presence == Presence::host_address ? host : device_address(host);
}

/// One part for each lodging, because those are apart on the device.
template <class Visit>
void Block::for_each_persistent(const ByteRanges &ranges, Visit visit) const {
  if (!needs_room())
    return;
  for (const DeviceAllocation &allocation : allocations)
    for (const ByteRange part : ByteRanges(allocation.bytes) & ranges)
      visit(place.address_of(part.begin), allocation.address_of(part.begin),
            part.size());
}

void Block::gather_persistent(Copies &copies) const {
  for_each_persistent(all.needed, [&](auto here, auto there, std::size_t size) {
    copies.push_back(Copy::on_device(here, there, size));
  });
}

void Block::scatter_persistent(Copies &copies) const {
  for_each_persistent(all.written,
                      [&](auto here, auto there, std::size_t size) {
                        copies.push_back(Copy::on_device(there, here, size));
                      });
}

} // namespace apollo::runtime
