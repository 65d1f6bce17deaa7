// What the rounds of a comparison showed.
#pragma once

#include "compare/outputs.hpp"
#include "compare/timed_run.hpp"

#include <optional>
#include <string>
#include <vector>

namespace apollo::tune {

struct Round {
  TimedRun as_written;
  TimedRun tuned;
};

/// A time in both ways. All are medians over the rounds.
struct TimeChange {
  static TimeChange of(const std::vector<double> &as_written,
                       const std::vector<double> &tuned);

  /// Whether its interval leaves out 1.
  bool is_resolved() const {
    return interval && (interval->first > 1 || interval->second < 1);
  }

  double as_written;
  double tuned;
  /// Of the ratios in each round. Nothing unless both ways took some time.
  std::optional<double> speed_up;
  /// For 95% confidence, which takes six rounds.
  std::optional<std::pair<double, double>> interval;
};

/// A loop, or all those of one region. In a job, times are the ranks' mean.
struct LoopChange {
  /// As it was first met.
  runtime::LoopProfile loop;
  /// The one that the tuned runs spent most time in.
  std::string variant;
  /// How many places in the source it stands for.
  std::size_t places;
  TimeChange time;
};

struct NamedOutputCheck {
  std::string source;
  OutputCheck check;
};

struct Comparison {
  std::vector<std::string> command;
  std::vector<double> seconds_as_written;
  std::vector<double> seconds_tuned;
  TimeChange whole;
  /// The costliest comes first.
  std::vector<LoopChange> loops;
  TimeChange outside_loops;
  std::vector<std::string> hints;
  std::vector<NamedOutputCheck> outputs;

  bool has_output_changed() const;
};

/// All but the command and the outputs.
Comparison compare_rounds(const std::vector<Round> &rounds);

// In words, for the terminal and the page.
inline constexpr const char *note_on_rows =
    "A speed-up in brackets is within the noise. +N counts a region's other "
    "loops.";
std::string speed_sentence(const Comparison &comparison);
std::string output_sentence(const Comparison &comparison);
/// The title, the times, the speed-up and the variant.
std::vector<std::vector<std::string>> loop_rows(const Comparison &comparison,
                                                std::size_t most_loops,
                                                std::size_t title_width);

void print_comparison(const Comparison &comparison);
std::string comparison_json(const Comparison &comparison);
std::string comparison_page(const Comparison &comparison);

} // namespace apollo::tune
