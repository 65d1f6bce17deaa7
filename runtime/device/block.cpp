#include "device/block.hpp"

namespace apollo::runtime {
namespace {

ByteRanges bytes_of(const std::vector<Lodging> &lodgings) {
  ByteRanges bytes;
  for (const Lodging &lodging : lodgings)
    bytes.add(lodging.bytes);
  return bytes;
}

} // namespace

ByteUses::ByteUses(const std::vector<Touch> &touches) {
  ByteRanges filled;
  for (const Touch &touch : touches) {
    (touch.use == Use::read ? needed : written).add(touch.bytes);
    if (touch.use == Use::fill)
      filled.add(touch.bytes);
    if (touch.is_exact)
      certain.add(touch.bytes);
  }
  with_gaps = written - filled;
  needed.add(with_gaps);
}

ByteUses ByteUses::operator-(const ByteRanges &lodged) const {
  ByteUses rest = *this;
  for (ByteRanges *part : {&rest.needed, &rest.written, &rest.with_gaps})
    *part = *part - lodged;
  return rest;
}

Block::Block(ByteRange host, std::vector<Lodging> lodgings,
             const std::vector<Touch> &touches)
    : whole(host), lodgings(std::move(lodgings)),
      place{host, 0, Presence::own_address}, lodged(bytes_of(this->lodgings)),
      all(touches), from_host(all - lodged) {
  for (const Lodging &lodging : this->lodgings)
    if (lodging.bytes.contains(whole) && !lodging.is_misaligned)
      home = lodging;
}

std::optional<std::uintptr_t> Block::clause_address(std::uintptr_t host) const {
  const Presence presence = home.value_or(place).presence;
  if (presence == Presence::none)
    return std::nullopt;
  return presence == Presence::host_address ? host : device_address(host);
}

/// One part for each lodging, because those are apart on the device.
template <class Visit>
void Block::for_each_lodged(const ByteRanges &ranges, Visit visit) const {
  if (!needs_room())
    return;
  for (const Lodging &lodging : lodgings)
    for (const ByteRange part : ByteRanges(lodging.bytes) & ranges)
      visit(place.address_of(part.begin), lodging.address_of(part.begin),
            part.size());
}

void Block::gather_lodged(Copies &copies) const {
  for_each_lodged(all.needed, [&](auto here, auto there, std::size_t size) {
    copies.push_back(Copy::on_device(here, there, size));
  });
}

void Block::scatter_lodged(Copies &copies) const {
  for_each_lodged(all.written, [&](auto here, auto there, std::size_t size) {
    copies.push_back(Copy::on_device(there, here, size));
  });
}

} // namespace apollo::runtime
