#include "device/block.hpp"

#include "device/host_memory.hpp"

#include <cstring>

namespace apollo::runtime {
namespace {

ByteRanges only(ByteRange range) {
  ByteRanges set;
  set.add(range);
  return set;
}

} // namespace

Block::Block(const Device &device, ByteRange host,
             const std::vector<Touch> &touches,
             const std::vector<ByteRange> &mapped)
    : device(device), whole(host) {
  for (const ByteRange mapping : mapped) {
    if (mapping.contains(whole))
      return;
    if (mapping.overlaps(whole)) {
      mappings.push_back(mapping);
      in_mappings.add(mapping);
    }
  }

  ByteRanges read;
  ByteRanges certain;
  for (const Touch &touch : touches) {
    if (!whole.contains(touch.bytes))
      continue;
    (touch.use == Use::read ? read : written).add(touch.bytes);
    if (touch.use == Use::fill)
      filled.add(touch.bytes);
    if (touch.is_exact)
      certain.add(touch.bytes);
  }
  // Gaps between writes go to the device too, to tell afterwards what changed.
  const ByteRanges with_gaps = written - filled;
  ByteRanges needed = read;
  for (const ByteRange range : with_gaps)
    needed.add(range);
  const ByteRanges from_host = needed - in_mappings;
  const ByteRanges direct = (from_host & certain) - with_gaps;

  take_snapshots(from_host - direct, certain);
  const DeviceBuffer &copy = buffer.emplace(device, whole);
  for (const ByteRange range : direct)
    device.upload(copy.address_of(range.begin), to_pointer(range.begin),
                  range.size());
  for (const Snapshot &snapshot : snapshots)
    device.upload(copy.address_of(snapshot.range.begin), snapshot.bytes.get(),
                  snapshot.range.size());
  for (const ByteRange range : mapped_parts(needed))
    device.copy(copy.address_of(range.begin),
                device.mapped_address(range.begin), range.size());
}

std::uintptr_t Block::device_address(std::uintptr_t host) const {
  return buffer ? buffer->address_of(host)
                : device.mapped_address(whole.begin) + (host - whole.begin);
}

void Block::copy_back() const {
  if (!buffer)
    return;
  for (const ByteRange range : filled - in_mappings)
    device.download(to_pointer(range.begin), buffer->address_of(range.begin),
                    range.size());
  const ByteRanges with_gaps = written - filled;
  for (const Snapshot &snapshot : snapshots) {
    for (const ByteRange range : with_gaps &only(snapshot.range)) {
      const Bytes after(new char[range.size()]);
      device.download(after.get(), buffer->address_of(range.begin),
                      range.size());
      store_changes(to_pointer(range.begin),
                    &snapshot.bytes[range.begin - snapshot.range.begin],
                    after.get(), range.size());
    }
  }
  for (const ByteRange range : mapped_parts(written))
    device.copy(device.mapped_address(range.begin),
                buffer->address_of(range.begin), range.size());
}

void Block::take_snapshots(const ByteRanges &ranges,
                           const ByteRanges &certain) {
  for (const ByteRange range : ranges) {
    Bytes bytes(new char[range.size()]);
    const auto copy_of = [&](ByteRange part) {
      return &bytes[part.begin - range.begin];
    };
    for (const ByteRange part : only(range) & certain)
      std::memcpy(copy_of(part), to_pointer(part.begin), part.size());
    for (const ByteRange part : only(range) - certain)
      if (!read_speculatively(copy_of(part), part))
        throw OffloadFailure("a section that it may touch cannot be read");
    snapshots.push_back({range, std::move(bytes)});
  }
}

/// Split where mappings meet, because those are apart on the device.
std::vector<ByteRange> Block::mapped_parts(const ByteRanges &ranges) const {
  std::vector<ByteRange> parts;
  for (const ByteRange mapping : mappings)
    for (const ByteRange part : ranges &only(mapping))
      parts.push_back(part);
  return parts;
}

} // namespace apollo::runtime
