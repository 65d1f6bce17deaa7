#include "data/residency/tracked_array.hpp"

#include "support/messages.hpp"

#include <algorithm>
#include <atomic>
#include <chrono>

namespace apollo::runtime {
namespace {

thread_local double transfer_seconds = 0;

template <class Move> double timed(Move move) {
  const auto start = std::chrono::steady_clock::now();
  move();
  const std::chrono::duration<double> elapsed =
      std::chrono::steady_clock::now() - start;
  transfer_seconds += elapsed.count();
  return elapsed.count();
}

void move_to(Side side, const Device &device, const Copies &copies,
             TransferModel &costs) try {
  const double seconds = timed([&] { device.transfer(copies); });
  std::size_t size = 0;
  for (const Copy &copy : copies)
    size += copy.size;
  costs.record(size / copies.size(),
               seconds / static_cast<double>(copies.size()));
} catch (const OffloadFailure &failure) {
  if (side == Side::host)
    fail(std::string("a Resident array is lost: ") + failure.what());
  throw;
}

} // namespace

std::uint64_t new_version() {
  static std::atomic<std::uint64_t> latest{0};
  return ++latest;
}

TrackedArray::TrackedArray(ByteRange bytes, bool is_constant,
                           TransferModel &costs)
    : bytes(bytes), is_constant(is_constant), version(new_version()),
      costs(costs) {
  stale[Side::device].add(bytes);
  if (observe_array != nullptr && !is_constant)
    observer = observe_array(bytes, stale);
}

double TrackedArray::seconds_moving() { return transfer_seconds; }

DeviceAllocation TrackedArray::allocate_on(const Device &device,
                                           std::size_t alignment) {
  if (buffer && (buffer->device().number() != device.number() ||
                 !buffer->keeps_alignment(alignment))) {
    refresh(Side::host, ByteRanges(bytes));
    stale[Side::device].add(bytes);
    buffer.reset();
  }
  if (!buffer)
    timed([&] { buffer.emplace(device, bytes, alignment); });
  return {bytes, device_copy()->address_of(bytes.begin), Presence::own_address};
}

void TrackedArray::add_copies(Side side, const ByteRanges &ranges,
                              Copies &copies) {
  const DeviceBuffer &copy = *device_copy();
  if (observer && side == Side::host)
    observer->before_download(copy, ranges);
  const auto direction = side == Side::device ? Copy::Direction::to_device
                                              : Copy::Direction::to_host;
  for (const ByteRange range : ranges)
    copies.push_back(Copy::between(to_pointer(range.begin),
                                   copy.address_of(range.begin), range.size(),
                                   direction));
}

void TrackedArray::refresh(Side side, Wanted wanted) {
  for (auto &[array, ranges] : wanted)
    ranges = array->has_copy() ? array->stale[side] & ranges : ByteRanges();
  const auto is_done = [](const auto &entry) { return entry.second.empty(); };
  for (auto first = wanted.begin();
       (first = std::find_if_not(first, wanted.end(), is_done)) !=
       wanted.end();) {
    const Device &device = first->first->device_copy()->device();
    TransferModel &costs = first->first->costs;
    const auto last = std::partition(first, wanted.end(), [&](auto &entry) {
      return !is_done(entry) &&
             entry.first->device_copy()->device().number() == device.number();
    });
    Copies copies;
    for (auto at = first; at != last; ++at)
      at->first->add_copies(side, at->second, copies);
    move_to(side, device, copies, costs);
    for (; first != last; ++first)
      first->first->stale[side].remove(first->second);
  }
}

void TrackedArray::note_written(Side side, const ByteRanges &written) {
  if (written.empty())
    return;
  if (std::exchange(state, State::written) == State::unplaced)
    affinity.set_home(side, round_trip());
  version = new_version();
  stale[side].remove(written);
  stale[other(side)].add(written);
  if (observer)
    observer->note_written(side, written);
}

void TrackedArray::discard(const ByteRanges &dead) {
  version = new_version();
  for (const Side side : {Side::host, Side::device})
    stale[side].remove(dead);
  if (state == State::fresh && dead.size() == bytes.size())
    state = State::unplaced;
  if (observer)
    observer->note_discarded(dead);
}

TransferCost TrackedArray::transfer_cost(const ArrayUse &use) {
  TransferCost result{&affinity, round_trip(), {}, {}};
  if (state == State::unplaced)
    return result;
  const double way_back = costs.seconds(use.written.size());
  for (const Side side : {Side::host, Side::device}) {
    result.seconds[side] =
        costs.seconds((stale[side] & use.needed).size()) + way_back;
    // Two copies of an array that nobody changes are both current.
    result.weight[side] = version_when_wanted[side] == version
                              ? result.seconds[side]
                              : costs.seconds(use.needed.size()) + way_back;
  }
  return result;
}

void TrackedArray::note_use(Side side, const ArrayUse &use,
                            SideChoice side_choice) {
  if (side_choice == SideChoice::forced) {
    const TransferCost own = transfer_cost(use);
    affinity.vote_forced(side, own.weight[side], own.round_trip);
  }
  version_when_wanted[side] = version;
}

} // namespace apollo::runtime
