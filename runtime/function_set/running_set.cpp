#include "function_set/running_set.hpp"

#include "store/text.hpp"
#include "support/messages.hpp"
#include "support/settings.hpp"

#include <cmath>

namespace apollo::runtime {
namespace {

constexpr std::uint32_t endless_calls = detail::Route::most_launches;
// The first may be the fault of its arguments.
constexpr unsigned throws_to_withdraw = 2;

} // namespace

RunningSet::RunningSet(Tunable tunable) : selector(std::move(tunable)) {
  if (settings().report)
    report.emplace(selector);
}

detail::SetCall RunningSet::begin(std::uint64_t size) {
  const detail::SetCall call = choose(size);
  if (report)
    report->count(call.alternative, size);
  return call;
}

detail::SetCall RunningSet::choose(std::uint64_t size) {
  constexpr auto relaxed = std::memory_order_relaxed;
  auto &allowance = allowances[detail::size_class(size)];
  for (Allowance left = allowance.load(relaxed); left.calls != 0;)
    if (left.calls == endless_calls ||
        allowance.compare_exchange_weak(
            left, {left.alternative, left.calls - 1}, relaxed))
      return {left.alternative, size, nullptr};

  const Pick pick = selector.pick({size});
  if (pick.unmeasured == 0)
    return {pick.alternative, size, new Pick(pick)};
  // One that rests on this thread's features is not for the others.
  if (pick.features == 0)
    allowance.store({static_cast<std::uint32_t>(pick.alternative),
                     pick.unmeasured >= endless_calls ? endless_calls
                                                      : pick.unmeasured - 1},
                    relaxed);
  return {pick.alternative, size, nullptr};
}

void RunningSet::end(const detail::SetCall &call, bool has_returned,
                     double seconds) {
  const std::unique_ptr<Pick> pick(static_cast<Pick *>(call.measurement));
  if (!has_returned)
    return note_exception(call.alternative, call.size);
  {
    const std::lock_guard lock(mutex);
    conduct[detail::size_class(call.size)].has_returned.insert(
        call.alternative);
  }
  if (std::isfinite(seconds) && seconds >= 0)
    selector.record(*pick, {call.size}, seconds);
}

/// Without this, a tuner would wait for ever for the time of an alternative
/// that always throws, and no other would run.
void RunningSet::note_exception(std::size_t alternative, std::uint64_t size) {
  // When recording, it only loses its turn.
  if (settings().mode == Mode::record)
    return selector.withdraw(alternative, size);

  const Tunable &set = selector.tunable();
  const std::lock_guard lock(mutex);
  Conduct &seen = conduct[detail::size_class(size)];
  if (seen.has_returned.count(alternative) != 0 ||
      seen.withdrawn + 1 == set.alternatives.size() ||
      ++seen.throws[alternative] != throws_to_withdraw)
    return;
  ++seen.withdrawn;
  selector.withdraw(alternative, size);
  if (!std::exchange(has_warned, true))
    warn("function set " + excerpt(set.subject.func) + ": " +
         excerpt(set.alternatives[alternative].name) +
         " has only thrown at size " + std::to_string(size) +
         ", and is not tried there again");
}

} // namespace apollo::runtime
