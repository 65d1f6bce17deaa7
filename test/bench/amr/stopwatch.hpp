// Times a run that may take turns with others, as `utils/bench` makes it do.
#pragma once

#include <chrono>
#include <csignal>
#include <cstdlib>

namespace amr {

class Stopwatch {
public:
  /// After every BENCH_STEPS_IN_TURN steps the process stops, idle threads and
  /// all, until it is continued. That time does not count.
  void end_step() {
    if (steps_in_turn <= 0 || ++steps % steps_in_turn != 0)
      return;
    const Clock::time_point stopped = Clock::now();
    std::raise(SIGSTOP);
    start += Clock::now() - stopped;
  }

  double seconds() const {
    return std::chrono::duration<double>(Clock::now() - start).count();
  }

private:
  using Clock = std::chrono::steady_clock;

  static long read_steps_in_turn() {
    const char *text = std::getenv("BENCH_STEPS_IN_TURN");
    return text != nullptr ? std::strtol(text, nullptr, 10) : 0;
  }

  long steps_in_turn = read_steps_in_turn();
  long steps = 0;
  Clock::time_point start = Clock::now();
};

} // namespace amr
