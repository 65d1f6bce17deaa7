// Takes Google Benchmark's options, and --rounds=N or --quick. It fails on a
// wrong result, never on a time.
#include "report.hpp"

#include <unistd.h>

#include <charconv>
#include <iostream>
#include <stdexcept>
#include <string_view>

namespace apollo::bench {
namespace {

const char *name_of(Verdict verdict) {
  if (verdict == Verdict::unresolved)
    return "unresolved";
  return verdict == Verdict::met ? "met" : "missed";
}

void show(benchmark::State &state, const std::string &name, Estimate value) {
  state.counters[name] = value.median;
  // JSON has no infinity.
  if (std::isfinite(value.low)) {
    state.counters[name + "_low"] = value.low;
    state.counters[name + "_high"] = value.high;
  }
}

bool parse_rounds(std::string_view argument, int &rounds) {
  constexpr std::string_view flag = "--rounds=";
  if (argument.substr(0, flag.size()) != flag)
    return false;
  const char *end = argument.data() + argument.size();
  const auto [stop, error] =
      std::from_chars(argument.data() + flag.size(), end, rounds);
  return error == std::errc() && stop == end && rounds >= fewest_rounds;
}

Options parse(const std::vector<std::string> &arguments) {
  Options options;
  for (const std::string &argument : arguments) {
    if (argument == "--quick")
      options.quick = true;
    else if (!parse_rounds(argument, options.rounds))
      throw std::runtime_error(
          "'" + argument + "' is neither --quick nor --rounds=N with N >= " +
          std::to_string(fewest_rounds));
  }
  if (options.quick)
    options.rounds = options.trial_rounds = 1;
  return options;
}

void describe_run(const Options &options) {
  benchmark::AddCustomContext("rounds", std::to_string(options.rounds));
  for (char **entry = environ; *entry != nullptr; ++entry) {
    const std::string setting = *entry;
    const auto equals = setting.find('=');
    for (const char *prefix : {"APOLLO_", "OMP_", "KMP_"})
      if (setting.rfind(prefix, 0) == 0)
        benchmark::AddCustomContext(setting.substr(0, equals),
                                    setting.substr(equals + 1));
  }
}

} // namespace

void add_row(const std::string &name, benchmark::TimeUnit unit,
             const std::function<Comparison()> &compare) {
  const auto run = [compare](benchmark::State &state) {
    for ([[maybe_unused]] const auto iteration : state) {
      const Comparison result = compare();
      state.SetIterationTime(result.seconds);
      if (result.verdict)
        state.SetLabel(result.claim + ": " + name_of(*result.verdict));
      state.counters = result.details;
      show(state, "ratio", result.ratio);
      show(state, "control", result.control);
    }
  };
  // NOLINTNEXTLINE(clang-analyzer-cplusplus.NewDeleteLeaks): the library owns it
  benchmark::RegisterBenchmark(name.c_str(), run)
      ->Iterations(1)
      ->UseManualTime()
      ->Unit(unit);
}

} // namespace apollo::bench

int main(int argc, char **argv) try {
  using namespace apollo::bench;
  benchmark::Initialize(&argc, argv);
  const Options options = parse({argv + 1, argv + argc});
  describe_run(options);
  add_launch_rows(options);
  return benchmark::RunSpecifiedBenchmarks() > 0 ? 0 : 1;
} catch (const std::exception &failure) {
  std::cerr << "error: " << failure.what() << '\n';
  return 1;
}
