#include "data/residency/tracked_array.hpp"

#include "heap/heap.hpp"
#include "heap/holds.hpp"
#include "support/immortal.hpp"
#include "support/messages.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <chrono>

namespace apollo::runtime {
namespace {

/// Two switches between threads.
constexpr double cost_of_waking = 10e-6;

thread_local double transfer_seconds = 0;
/// Only one thread adds to it.
std::atomic<double> fault_seconds{0};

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
  for (const Copy &copy : copies) {
    if (copy.direction == Copy::Direction::on_device)
      return;
    size += copy.size;
  }
  costs.record(size / copies.size(),
               seconds / static_cast<double>(copies.size()));
} catch (const OffloadFailure &failure) {
  if (side == Side::host)
    fail(std::string("an array on the device is lost: ") + failure.what());
  throw;
}

} // namespace

std::uint64_t new_version() {
  static std::atomic<std::uint64_t> latest{0};
  return ++latest;
}

TrackedArray::TrackedArray(ByteRange bytes, ArrayKind kind,
                           TransferModel &costs)
    : bytes(bytes), is_constant(kind == ArrayKind::constant),
      version(new_version()), kind(kind), costs(costs),
      state(is_in_heap() ? State::unplaced : State::fresh) {
  stale[Side::device].add(bytes);
  if (observe_array != nullptr && kind == ArrayKind::resident)
    observer = observe_array(bytes, stale);
}

double TrackedArray::seconds_moving() {
  return transfer_seconds + fault_seconds;
}

void TrackedArray::leave_device() {
  if (guard)
    fetch_stale_pages(ByteRanges(bytes));
  else
    refresh(Side::host, ByteRanges(bytes));
  stale[Side::device].add(bytes);
  buffer.reset();
}

DeviceAllocation TrackedArray::allocate_on(const Device &device,
                                           std::size_t alignment) {
  if (buffer && (buffer->device().number() != device.number() ||
                 !buffer->keeps_alignment(alignment)))
    leave_device();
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
  ByteRanges blank;
  if (guard) {
    guard->forbid_writes(ranges);
    for_writes.forget();
    blank = guard->blank_pages() & ranges;
  }
  for (const ByteRange range : blank)
    copy.device().add_zeroing(
        {copy.address_of(range.begin), copy.address_of(range.end)}, copies);
  for (const ByteRange range : ranges - blank)
    copies.push_back(Copy::between(to_pointer(range.begin),
                                   copy.address_of(range.begin), range.size(),
                                   direction));
}

void TrackedArray::refresh(Side side, Wanted wanted) {
  for (auto &[array, ranges] : wanted) {
    if (array->guard && side == Side::host) {
      array->fetch_stale_pages(heap::pages_of(ranges));
      array->guard->install_blank(heap::pages_of(ranges));
    }
    ranges = array->has_copy() ? array->stale[side] & ranges : ByteRanges();
  }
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
  if (guard && side == Side::device) {
    guard->drop(written - (stale[Side::host] & written));
    for_missing_pages.forget();
    if (seconds_of_faults > 0)
      seconds_of_earlier_faults = std::exchange(seconds_of_faults, 0);
  }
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
  look_for_first_write();
  TransferCost result{&affinity, round_trip(), {}, {}};
  if (state == State::unplaced)
    return result;
  // Many faults cost more than one transfer.
  const double way_back =
      use.written.empty()
          ? 0
          : std::max({costs.seconds(use.written.size()), seconds_of_faults,
                      seconds_of_earlier_faults});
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

void TrackedArray::look_for_first_write() {
  if (state == State::unplaced && is_in_heap() && !guard &&
      !heap::seems_untouched(bytes))
    state = State::written;
}

bool TrackedArray::raise_guard() {
  look_for_first_write();
  guard = heap::PageGuard::over(bytes);
  is_known_to_host = guard && guard->writable_pages().overlaps(bytes);
  return guard != nullptr;
}

void TrackedArray::fetch_stale_pages(const ByteRanges &among) {
  // A page must not be seen half filled, so it goes by way of this.
  struct Landing {
    std::array<char, std::size_t{4} << 20U> bytes;
  };
  if (!buffer)
    return;
  auto &landing = immortal<Landing>().bytes;
  for (ByteRange rest : stale[Side::host] & among)
    while (!rest.empty()) {
      const ByteRange part{rest.begin,
                           std::min(rest.end, rest.begin + landing.size())};
      move_to(Side::host, buffer->device(),
              {Copy::download(landing.data(), buffer->address_of(part.begin),
                              part.size())},
              costs);
      guard->install(part, landing.data());
      stale[Side::host].remove(ByteRanges(part));
      rest.begin = part.end;
    }
}

void TrackedArray::open_on_host(const ArrayUse &use) {
  if (!guard)
    return;
  refresh(Side::host, use.needed);
  refresh(Side::host, use.written);
  guard->allow_writes(use.written);
  note_written(Side::host, use.written);
}

std::size_t TrackedArray::serve(const heap::Fault &fault) {
  const ByteRange page{fault.page, fault.page + heap::page_size};
  const bool is_absent =
      stale[Side::host].overlaps(page) || guard->blank_pages().overlaps(page);
  if (!is_absent && fault.is_missing && guard->install_if_discarded(page.begin))
    open_on_host({{}, ByteRanges(page)});
  // Another thread's fault may have seen to it.
  if (!is_absent && (!fault.is_write || guard->writable_pages().overlaps(page)))
    return 0;

  // A system call or a message has said what it needs.
  ByteRange wanted = heap::hold_around(fault.page);
  if (wanted.empty())
    wanted = (is_absent ? for_missing_pages : for_writes).piece_at(page);
  const ByteRanges piece(intersect(wanted, bytes));
  const ArrayUse use{piece, fault.is_write ? piece : ByteRanges()};
  const std::size_t fetched = (stale[Side::host] & piece).size();
  is_known_to_host = true;
  const double seconds = timed([&] { open_on_host(use); }) + cost_of_waking;
  fault_seconds = fault_seconds + seconds;
  if (fetched != 0 || (fault.is_write && has_copy())) {
    seconds_of_faults += seconds;
    affinity.vote_by_fault(seconds + costs.seconds(use.written.size()),
                           round_trip());
  }
  return fetched;
}

bool TrackedArray::may_change_unseen(ByteRange part) const {
  return !guard || guard->writable_pages().overlaps(part);
}

} // namespace apollo::runtime
