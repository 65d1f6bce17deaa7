// Under APOLLO_CHECK: catches host code that uses a Resident array behind the
// runtime's back.
//
// It needs no snapshot. The host device's memory can be read directly, so bytes
// that are current on both sides are compared. Bytes that are stale on the host
// are overwritten with a mark, which any store destroys and any load sees as a
// NaN. Bytes that are stale on the device are the host's to change.
#include "check/common/errors.hpp"
#include "check/device_check.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <optional>
#include <sstream>

namespace apollo::runtime {
namespace {

/// A NaN both as a float and, twice, as a double.
constexpr std::uint32_t stale_mark = 0xFFF7DEAD;
constexpr std::size_t marked_run = 4096;

/// The marks for `marked_run` bytes from an address on.
const char *marks_at(std::uintptr_t address) {
  static const auto marks = [] {
    std::array<std::uint32_t, (marked_run / sizeof(stale_mark)) + 1> words{};
    words.fill(stale_mark);
    return words;
  }();
  return reinterpret_cast<const char *>(marks.data()) +
         (address % sizeof(stale_mark));
}

void mark_as_stale(ByteRange range) {
  for (auto at = range.begin; at < range.end; at += marked_run)
    std::memcpy(to_pointer(at), marks_at(at),
                std::min(marked_run, range.end - at));
}

std::optional<std::uintptr_t>
first_difference_from_copy(const DeviceBuffer &copy, ByteRange range) {
  const char *host = to_pointer(range.begin);
  const char *device = to_pointer(copy.address_of(range.begin));
  if (std::memcmp(host, device, range.size()) == 0)
    return std::nullopt;
  return range.begin +
         (std::mismatch(host, host + range.size(), device).first - host);
}

/// What the device also holds cannot be lost. A halo exchange writes both.
std::optional<std::uintptr_t> first_lost_store(const DeviceBuffer &copy,
                                               ByteRange range) {
  for (auto run = range.begin; run < range.end; run += marked_run) {
    const std::size_t size = std::min(marked_run, range.end - run);
    const char *host = to_pointer(run);
    const char *marks = marks_at(run);
    if (std::memcmp(host, marks, size) == 0)
      continue;
    const char *device = to_pointer(copy.address_of(run));
    for (std::size_t i = 0; i < size; ++i)
      if (host[i] != marks[i] && host[i] != device[i])
        return run + i;
  }
  return std::nullopt;
}

/// Whole words only: fewer bytes may be padding, or equal the mark by chance.
std::optional<std::uintptr_t> first_marked_word(ByteRange range) {
  constexpr std::size_t word = 8;
  for (auto at = (range.begin + word - 1) / word * word; at + word <= range.end;
       at += word)
    if (std::memcmp(to_pointer(at), marks_at(at), word) == 0)
      return at;
  return std::nullopt;
}

class ResidentCheck final : public ArrayObserver {
public:
  ResidentCheck(ByteRange bytes, const BySide<RangeTree> &stale)
      : bytes(bytes), stale(stale) {}

  void before_device_use(const DeviceBuffer &copy,
                         const ArrayUse &use) override {
    ByteRanges used = use.needed;
    used.add(use.written);
    const ByteRanges on_device = stale[Side::host] & used;
    before_download(copy, on_device);
    for (const ByteRange range :
         used - on_device - (stale[Side::device] & used) - (discarded & used))
      if (const auto changed = first_difference_from_copy(copy, range))
        report(
            "the host changed a Resident array without host_changed(), so the "
            "device's copy is out of date",
            "the first change", *changed);
    last_on_device = launching_kernel();
  }

  void before_download(const DeviceBuffer &copy,
                       const ByteRanges &lost) const override {
    for (const ByteRange range : lost)
      if (const auto changed = first_lost_store(copy, range))
        report("the host changed a Resident array without to_host() and "
               "host_changed(), so the change would be lost",
               "the first change", *changed);
  }

  void before_host_changed(const ByteRanges &claimed) const override {
    for (const ByteRange range : stale[Side::host] & claimed)
      if (const auto missing = first_marked_word(range))
        report(
            "host_changed() was called on a Resident array without to_host() "
            "or discard(), so the device's values would be lost",
            "the first lost value", *missing);
  }

  void note_written(Side side, const ByteRanges &written) override {
    discarded.remove(written);
    if (side == Side::device)
      std::for_each(written.begin(), written.end(), mark_as_stale);
  }

  void note_discarded(const ByteRanges &dead) override { discarded.add(dead); }

private:
  [[noreturn]] void report(const std::string &fault, const char *finding,
                           std::uintptr_t address) const {
    std::ostringstream text;
    text << fault << "\n  " << finding << " is at offset "
         << address - bytes.begin << " of the array of " << bytes.size()
         << " bytes at " << static_cast<void *>(to_pointer(bytes.begin));
    if (last_on_device != nullptr)
      text << "\n  it was last used on the device by the kernel at "
           << last_on_device;
    if (launching_kernel() != nullptr)
      text << "\n  this was found at a launch of the kernel at "
           << launching_kernel();
    report_violation(text.str());
  }

  ByteRange bytes;
  const BySide<RangeTree> &stale;
  RangeTree discarded;
  const char *last_on_device = nullptr;
};

} // namespace

std::unique_ptr<ArrayObserver> check_resident(ByteRange bytes,
                                              const BySide<RangeTree> &stale) {
  return std::make_unique<ResidentCheck>(bytes, stale);
}

} // namespace apollo::runtime
