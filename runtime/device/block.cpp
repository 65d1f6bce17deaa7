#include "device/block.hpp"

#include "device/host_memory.hpp"

#include <cstring>

namespace apollo::runtime {

/// One part for each lodging, because those are apart on the device.
template <class Copy>
void Block::for_each_lodged(const ByteRanges &ranges, Copy copy) const {
  for (const Lodging &lodging : lodgings)
    for (const ByteRange part : ByteRanges(lodging.bytes) & ranges)
      copy(place.address_of(part.begin), lodging.address_of(part.begin),
           part.size());
}

Block::Block(const Device &device, ByteRange host,
             std::vector<Lodging> lodgings)
    : device(device), whole(host), lodgings(std::move(lodgings)) {
  for (const Lodging &lodging : this->lodgings) {
    lodged.add(lodging.bytes);
    if (lodging.bytes.contains(whole))
      home = lodging;
  }
}

void Block::fill(std::uintptr_t room, const std::vector<Touch> &touches) {
  place = {whole, room, Presence::own_address};
  ByteRanges needed;
  ByteRanges certain;
  for (const Touch &touch : touches) {
    (touch.use == Use::read ? needed : written).add(touch.bytes);
    if (touch.use == Use::fill)
      filled.add(touch.bytes);
    if (touch.is_exact)
      certain.add(touch.bytes);
  }
  // Gaps between writes go to the device too, to tell afterwards what changed.
  const ByteRanges with_gaps = written - filled;
  needed.add(with_gaps);
  const ByteRanges from_host = needed - lodged;
  const ByteRanges direct = (from_host & certain) - with_gaps;

  take_snapshots(from_host - direct, certain);
  for (const ByteRange range : direct)
    device.upload(place.address_of(range.begin), to_pointer(range.begin),
                  range.size());
  for (const Snapshot &snapshot : snapshots)
    device.upload(place.address_of(snapshot.range.begin), snapshot.bytes.get(),
                  snapshot.range.size());
  for_each_lodged(needed, [&](auto here, auto there, std::size_t size) {
    device.copy(here, there, size);
  });
}

std::optional<std::uintptr_t> Block::clause_address(std::uintptr_t host) const {
  const Presence presence = home.value_or(place).presence;
  if (presence == Presence::none)
    return std::nullopt;
  return presence == Presence::host_address ? host : device_address(host);
}

void Block::copy_back() const {
  for (const ByteRange range : filled - lodged)
    device.download(to_pointer(range.begin), place.address_of(range.begin),
                    range.size());
  const ByteRanges with_gaps = written - filled;
  for (const Snapshot &snapshot : snapshots) {
    for (const ByteRange range : ByteRanges(snapshot.range) & with_gaps) {
      const Bytes after(new char[range.size()]);
      device.download(after.get(), place.address_of(range.begin), range.size());
      store_changes(to_pointer(range.begin),
                    &snapshot.bytes[range.begin - snapshot.range.begin],
                    after.get(), range.size());
    }
  }
  for_each_lodged(written, [&](auto here, auto there, std::size_t size) {
    device.copy(there, here, size);
  });
}

void Block::take_snapshots(const ByteRanges &ranges,
                           const ByteRanges &certain) {
  for (const ByteRange range : ranges) {
    Bytes bytes(new char[range.size()]);
    const auto copy_of = [&](ByteRange part) {
      return &bytes[part.begin - range.begin];
    };
    for (const ByteRange part : ByteRanges(range) & certain)
      std::memcpy(copy_of(part), to_pointer(part.begin), part.size());
    for (const ByteRange part : ByteRanges(range) - certain)
      if (!read_speculatively(copy_of(part), part))
        throw OffloadFailure("a section that it may touch cannot be read");
    snapshots.push_back({range, std::move(bytes)});
  }
}

} // namespace apollo::runtime
