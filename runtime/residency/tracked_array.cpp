#include "residency/tracked_array.hpp"

#include "support/messages.hpp"
#include "support/settings.hpp"

#include <atomic>
#include <chrono>
#include <utility>

namespace apollo::runtime {
namespace {

thread_local double moving = 0;

} // namespace

std::uint64_t new_version() {
  static std::atomic<std::uint64_t> latest{0};
  return ++latest;
}

TrackedArray::TrackedArray(ByteRange bytes, bool is_constant,
                           TransferCosts &costs)
    : bytes(bytes), is_constant(is_constant), version(new_version()),
      costs(costs) {
  stale[Side::device].add(bytes);
  if (is_checking && !is_constant)
    check = std::make_unique<ResidentCheck>(bytes, stale);
}

double TrackedArray::seconds_moving() { return moving; }

template <class Move> void TrackedArray::timed(std::size_t size, Move move) {
  const auto start = std::chrono::steady_clock::now();
  move();
  const std::chrono::duration<double> elapsed =
      std::chrono::steady_clock::now() - start;
  moving += elapsed.count();
  if (size != 0)
    costs.record(size, elapsed.count());
}

Lodging TrackedArray::lodge_on(const Device &device) {
  if (buffer && buffer->device().number() != device.number()) {
    refresh(Side::host, ByteRanges(bytes));
    stale[Side::device].add(bytes);
    buffer.reset();
  }
  const DeviceBuffer *copy = buffer ? &*buffer : nullptr;
  if (copy == nullptr)
    timed(0, [&] { copy = &buffer.emplace(device, bytes); });
  return {bytes, copy->address_of(bytes.begin), Presence::own_address};
}

void TrackedArray::refresh(Side side, const ByteRanges &wanted) {
  if (!buffer || !stale[side].overlaps(wanted))
    return;
  if (check && side == Side::host)
    check->before_download(*buffer, stale[side] & wanted);
  for (const ByteRange range : stale[side] & wanted) {
    timed(range.size(), [&] {
      const std::uintptr_t there = buffer->address_of(range.begin);
      if (side == Side::device)
        return buffer->device().upload(there, to_pointer(range.begin),
                                       range.size());
      try {
        buffer->device().download(to_pointer(range.begin), there, range.size());
      } catch (const OffloadFailure &failure) {
        fail(std::string("a Resident array is lost: ") + failure.what());
      }
    });
  }
  stale[side] = stale[side] - wanted;
}

void TrackedArray::note_written(Side side, const ByteRanges &written) {
  if (written.empty())
    return;
  if (std::exchange(age, Age::written) == Age::homeless)
    affinity.settle(side, round_trip());
  version = new_version();
  stale[side] = stale[side] - written;
  for (const ByteRange range : written)
    stale[other(side)].add(range);
  if (check)
    check->note_written(side, written);
}

void TrackedArray::discard(const ByteRanges &dead) {
  version = new_version();
  for (const Side side : {Side::host, Side::device})
    stale[side] = stale[side] - dead;
  if (age == Age::fresh && dead.size() == bytes.size())
    age = Age::homeless;
  if (check)
    check->note_discarded(dead);
}

void TrackedArray::check_device_use(const ArrayUse &use) {
  if (!check || !buffer)
    return;
  ByteRanges used = use.needed;
  used.add(use.written);
  check->before_device_use(*buffer, used);
}

void TrackedArray::check_host_changed(const ByteRanges &claimed) const {
  if (check)
    check->before_host_changed(claimed);
}

Stake TrackedArray::stake(const ArrayUse &use) {
  Stake result{&affinity, round_trip(), {}, {}};
  if (age == Age::homeless)
    return result;
  const double way_back = costs.seconds(use.written.size());
  for (const Side side : {Side::host, Side::device}) {
    result.visit[side] =
        costs.seconds((stale[side] & use.needed).size()) + way_back;
    // Two copies of an array that nobody changes are both current.
    result.weight[side] = version_when_wanted[side] == version
                              ? result.visit[side]
                              : costs.seconds(use.needed.size()) + way_back;
  }
  return result;
}

void TrackedArray::note_use(Side side, const ArrayUse &use, Motive motive) {
  if (motive == Motive::forced) {
    const Stake own = stake(use);
    affinity.demand(side, own.weight[side], own.round_trip);
  }
  version_when_wanted[side] = version;
}

} // namespace apollo::runtime
