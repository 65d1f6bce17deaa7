// docs/examples/patches.cpp, tuned, against each fixed variant and the oracle.
//
// Every run is a fresh process that checks its results against serial loops, so
// the tuned time includes all learning. The x86-64 offload device is no
// baseline, being omp plus copies; but where it is built in the tuner tries it.
#include "report.hpp"

#include <array>
#include <cstdio>
#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <sstream>
#include <stdexcept>

namespace apollo::bench {
namespace {

/// In the order of detail::Variant.
constexpr std::array<const char *, 3> variants{"seq", "simd", "omp"};
constexpr std::size_t omp = 2;

std::string shell_word(const std::string &text) {
  std::string word = "'";
  for (const char letter : text)
    word += letter == '\'' ? std::string("'\\''") : std::string(1, letter);
  return word + "'";
}

std::string output_of(const std::string &command) {
  std::FILE *pipe = popen(command.c_str(), "r");
  if (pipe == nullptr)
    throw std::runtime_error("cannot start " + command);
  std::string output;
  for (int letter = 0; (letter = std::fgetc(pipe)) != EOF;)
    output += static_cast<char>(letter);
  if (pclose(pipe) != 0)
    throw std::runtime_error(command + " failed:\n" + output);
  return output;
}

/// Runs a build of the example that lies beside this program.
std::string run(const char *program, const std::string &setting,
                const Options &options) {
  const auto path =
      std::filesystem::read_symlink("/proc/self/exe").replace_filename(program);
  std::string output = output_of(
      "env -u APOLLO_MODE -u APOLLO_VARIANT -u APOLLO_DIR -u APOLLO_MODEL "
      "-u APOLLO_REPORT " +
      setting + " " + shell_word(path) + (options.quick ? " 2" : ""));
  if (output.find("results equal") == std::string::npos)
    throw std::runtime_error("the example gave wrong results:\n" + output);
  return output;
}

Arm timed(const char *program, const std::string &setting,
          const Options &options) {
  return [=] {
    const std::string output = run(program, setting, options);
    return std::stod(output.substr(output.find(':') + 1));
  };
}

/// For each kernel and size class, the variant with the lowest median.
std::string oracle_choices(const Options &options) {
  std::map<std::size_t, std::array<Series, variants.size()>> buckets;
  std::vector<Arm> surveys;
  surveys.reserve(variants.size());
  for (std::size_t variant = 0; variant < variants.size(); ++variant) {
    surveys.emplace_back([&, variant] {
      const std::string output =
          run("patches-oracle", "ORACLE_SURVEY=" + std::to_string(variant),
              options);
      const auto table = output.find("bucket");
      if (table == std::string::npos)
        throw std::runtime_error("the oracle saw no launch");
      std::istringstream lines(output.substr(table));
      std::size_t bucket = 0;
      double seconds = 0;
      for (std::string word; lines >> word >> bucket >> seconds;)
        buckets[bucket][variant].push_back(seconds);
      return 0.0;
    });
  }
  interleave(surveys, options.trial_rounds);

  std::string choices;
  for (const auto &[bucket, times] : buckets) {
    choices.resize(bucket, '0');
    choices += std::to_string(fastest({times.begin(), times.end()}));
  }
  return choices;
}

struct Baseline {
  std::string name;
  Series times;
  Series again;
};

struct Rounds {
  Series tuned;
  Baseline oracle;
  std::vector<Baseline> fixed;
};

Rounds run_rounds(const Options &options) {
  std::vector<Arm> arms{timed("patches", "", options)};
  arms.insert(arms.end(), 2,
              timed("patches-oracle",
                    "ORACLE_REPLAY=" + oracle_choices(options), options));
  for (const std::string variant : variants)
    arms.insert(arms.end(), 2,
                timed("patches", "APOLLO_VARIANT=" + variant, options));

  const std::vector<Series> times = interleave(arms, options.rounds);
  Rounds rounds{times[0], {"oracle", times[1], times[2]}, {}};
  for (std::size_t i = 0; i < variants.size(); ++i)
    rounds.fixed.push_back(
        {variants[i], times[3 + (2 * i)], times[4 + (2 * i)]});
  return rounds;
}

Comparison compare(const Series &tuned, const Baseline &baseline) {
  return {median(tuned),
          estimate(ratios(tuned, baseline.times)),
          estimate(ratios(baseline.again, baseline.times)),
          std::nullopt,
          "",
          {{baseline.name + "_ms", 1e3 * median(baseline.times)}}};
}

Comparison judged(Comparison result, const Rounds &rounds, Goal goal,
                  const std::string &claim) {
  result.verdict = judge(result.ratio, result.control.median - 1,
                         static_cast<int>(rounds.tuned.size()), goal);
  result.claim = claim;
  return result;
}

Comparison against_omp(const Rounds &rounds) {
  const Comparison result = compare(rounds.tuned, rounds.fixed[omp]);
  // Any lead will do, if it is larger than the control's error.
  return judged(result, rounds, {1, std::abs(1 - result.ratio.median)},
                "beats omp");
}

Comparison against_best_fixed(const Rounds &rounds) {
  const Baseline &best =
      *std::min_element(rounds.fixed.begin(), rounds.fixed.end(),
                        [](const Baseline &one, const Baseline &other) {
                          return median(one.times) < median(other.times);
                        });
  return judged(compare(rounds.tuned, best), rounds, {1.1, 0.1},
                "<= 1.1 times " + best.name);
}

Comparison against_oracle(const Rounds &rounds) {
  return compare(rounds.tuned, rounds.oracle);
}

} // namespace

void add_example_rows(const Options &options) {
  // The first row to run measures for all.
  const auto rounds = std::make_shared<std::optional<Rounds>>();
  for (const auto &row :
       {std::pair{"example/tuned_over_omp", &against_omp},
        {"example/tuned_over_best_fixed", &against_best_fixed},
        {"example/tuned_over_oracle", &against_oracle}})
    add_row(row.first, benchmark::kMillisecond, [=] {
      if (!*rounds)
        *rounds = run_rounds(options);
      return row.second(**rounds);
    });
}

} // namespace apollo::bench
