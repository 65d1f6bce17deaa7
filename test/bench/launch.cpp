// What a settled auto_exec launch adds, in calls of steady_clock::now():
//
//   (tuned launch - direct call) / clock call
//
// The direct call is that of the fastest variant without threads, at each
// size. Loops are short and no launch waits for the one before, so that
// the body does not hide the stub. The tuner's samples count as overhead.
#include "report.hpp"

#include <apollo/apollo.hpp>

#include <array>
#include <chrono>
#include <stdexcept>

namespace apollo::bench {
namespace {

using Clock = std::chrono::steady_clock;
/// Launches repeat their sizes with this period.
constexpr std::size_t period = 4;
using Sizes = std::array<int, period>;

struct Scale {
  void operator()(int i) const { out[i] = factor * in[i]; }

  const double *in;
  double *out;
  double factor;
};

/// How to launch at each of the sizes.
using Launchers = std::array<void (*)(int, Scale &), period>;

[[gnu::noinline]] void launch_tuned(int size, Scale &body) {
  forall<auto_exec>(0, size, body);
}

template <class Loop>
[[gnu::noinline]] void call_directly(int size, Scale &body) {
  if (size > 0)
    Loop::run(detail::Range<int>{0, size}, body, {});
}

std::vector<Launchers::value_type> direct_calls() {
  using Lanes =
      detail::InRows<detail::BodyUse::copied,
                     detail::Row<detail::Lanes::always>, detail::NoObjects>;
  std::vector calls{call_directly<detail::Serial<detail::BodyUse::copied>>,
                    call_directly<Lanes>};
#ifdef __x86_64__
  if (!std::is_same_v<detail::Avx2<Lanes>, detail::Absent> &&
      __builtin_cpu_supports("avx2"))
    calls.push_back(call_directly<detail::Avx2<Lanes>>);
#endif
  return calls;
}

double seconds_each(Clock::time_point start, int calls) {
  return std::chrono::duration<double>(Clock::now() - start).count() / calls;
}

double time_clock(int calls) {
  const auto start = Clock::now();
  for (int call = 0; call < calls; ++call)
    benchmark::DoNotOptimize(Clock::now());
  return seconds_each(start, calls);
}

class Workload {
public:
  Workload(Sizes sizes, int calls) : sizes(sizes), calls(calls) {
    std::iota(memory.begin(), memory.end(), 1);
  }

  /// One loop for all arms, so that its own place in memory favours none.
  [[gnu::noinline]] double time(Launchers launchers) {
    benchmark::DoNotOptimize(launchers);
    std::fill_n(body.out, room, 0);
    ++body.factor;
    const auto start = Clock::now();
    for (int call = 0; call < calls; ++call)
      launchers[call % period](sizes[call % period], body);
    const double seconds = seconds_each(start, calls);
    check();
    return seconds;
  }

private:
  static constexpr int room = 256;

  void check() const {
    const int longest = *std::max_element(sizes.begin(), sizes.end());
    for (int i = 0; i < room; ++i)
      if (body.out[i] != (i < longest ? body.factor * body.in[i] : 0))
        throw std::runtime_error("a launch gave a wrong result");
  }

  Sizes sizes;
  int calls;
  // The strict device guards only whole pages of large blocks.
  std::vector<double> memory = std::vector<double>(4096);
  Scale body{&memory[2048], &memory[2048 + room], 1};
};

/// Chooses for one size after the other, as the tuner may mix variants too.
Arm fastest_direct_calls(Workload &work, int rounds) {
  const auto calls = direct_calls();
  Launchers best{};
  best.fill(calls.front());
  for (std::size_t turn = 0; turn < 2 * period; ++turn) {
    std::vector<Arm> arms;
    for (const auto call : calls) {
      best[turn % period] = call;
      arms.emplace_back([&work, best] { return work.time(best); });
    }
    best[turn % period] = calls[fastest(interleave(arms, rounds))];
  }
  return [&work, best] { return work.time(best); };
}

Comparison compare(Sizes sizes, const Options &options) {
  const int calls = options.quick ? 100 : 1000000;
  Workload work(sizes, calls);
  Launchers through_stub{};
  through_stub.fill(launch_tuned);
  const Arm tuned = [&] { return work.time(through_stub); };
  const Arm direct = fastest_direct_calls(work, options.trial_rounds);
  const Arm clock = [&] { return time_clock(calls); };

  tuned(); // Lets the tuner settle.
  const auto times = interleave({tuned, direct, direct, clock}, options.rounds);
  const auto added_by = [&](const Series &arm) {
    return estimate(ratios(differences(arm, times[1]), times[3]));
  };
  const Estimate added = added_by(times[0]);
  const Estimate control = added_by(times[2]);
  constexpr double sixth = 1.0 / 6;
  return {median(times[0]),
          added,
          control,
          judge(added, control.median, options.rounds, {sixth, sixth}),
          "adds <= 1/6 clock call",
          {{"direct_ns", 1e9 * median(times[1])},
           {"clock_ns", 1e9 * median(times[3])}}};
}

} // namespace

void add_launch_rows(const Options &options) {
  for (const auto &row : {std::pair{"launch/size_1", Sizes{1, 1, 1, 1}},
                          {"launch/size_16", {16, 16, 16, 16}},
                          {"launch/alternating_2_32", {2, 32, 2, 32}},
                          {"launch/cycling_1_64_5_20", {1, 64, 5, 20}}})
    add_row(row.first, benchmark::kNanosecond,
            [=] { return compare(row.second, options); });
}

} // namespace apollo::bench
