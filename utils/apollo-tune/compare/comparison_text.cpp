#include "compare/comparison.hpp"
#include "report/formatting.hpp"
#include "terminal/table.hpp"

#include <iostream>

namespace apollo::tune {
namespace {

constexpr std::size_t most_terminal_loops = 20;
constexpr std::size_t most_terminal_changes = 5;
constexpr std::size_t terminal_title_width = 40;
constexpr std::size_t longest_line_shown = 200;

Row row_of(std::string title, const TimeChange &time,
           std::string variant = "") {
  std::string speed_up = time.speed_up ? ratio_text(*time.speed_up) : "-";
  if (time.speed_up && !time.is_resolved())
    speed_up = '(' + speed_up + ')';
  return {std::move(title), duration_text(time.as_written),
          duration_text(time.tuned), speed_up, std::move(variant)};
}

void print_changes(const NamedOutputCheck &output) {
  const std::vector<ChangedLine> &changes = output.check.changes;
  if (changes.empty())
    return;
  std::cout << "In " << printable(output.source) << ":\n";
  for (std::size_t i = 0; i < std::min(changes.size(), most_terminal_changes);
       ++i)
    for (const auto &[way, line] :
         {std::pair{"  as written: ", changes[i].as_written},
          {"  tuned:      ", changes[i].tuned}})
      if (!line.empty())
        std::cout << way << printable(shortened(line, longest_line_shown))
                  << '\n';
  if (changes.size() > most_terminal_changes)
    std::cout << "  and " << changes.size() - most_terminal_changes
              << " more\n";
}

} // namespace

std::string speed_sentence(const Comparison &comparison) {
  const TimeChange &whole = comparison.whole;
  const double speed_up = whole.speed_up.value_or(1);
  const std::string times =
      " It took " + duration_text(whole.as_written) + " as written and " +
      duration_text(whole.tuned) + " tuned, by the medians of " +
      counted(comparison.seconds_tuned.size(), "round") + '.';
  if (!whole.interval)
    return "The noise hides the speed-up: " + ratio_text(speed_up) +
           " was measured, but an interval takes 6 rounds." + times;
  const std::string interval = "95% interval " +
                               ratio_text(whole.interval->first) + " to " +
                               ratio_text(whole.interval->second);
  if (!whole.is_resolved())
    return "The noise hides any speed-up (" + interval + ")." + times;
  return std::string(speed_up > 1 ? "Tuning made it faster"
                                  : "Tuning made it slower") +
         ": the speed-up is " + ratio_text(speed_up) + " (" + interval + ")." +
         times;
}

std::string output_sentence(const Comparison &comparison) {
  if (comparison.has_output_changed())
    return "The output differed. If these lines are only timings, leave them "
           "out with --ignore. Otherwise run once with APOLLO_CHECK=results.";
  OutputCheck all;
  for (const auto &[source, check] : comparison.outputs) {
    all.rounding = std::max(all.rounding, check.rounding);
    all.varying_lines += check.varying_lines;
    all.lines += check.lines;
    all.is_reordered |= check.is_reordered;
  }
  if (all.lines == 0)
    return "There was no output to compare. Name the files of results with "
           "--file.";
  std::string sentence =
      all.rounding == 0 ? "The output was the same"
                        : "The output differed only in rounding, by at most " +
                              formatted("%.0e", all.rounding) + " of a number";
  if (all.varying_lines != 0)
    sentence +=
        ", apart from what varies from run to run, such as timings, in " +
        std::to_string(all.varying_lines) + " of its " +
        counted(all.lines, "line");
  return sentence +
         (all.is_reordered ? ". But its lines came in another order." : ".");
}

std::vector<Row> loop_rows(const Comparison &comparison, std::size_t most_loops,
                           std::size_t title_width) {
  std::vector<Row> rows;
  TimeChange rest{};
  for (const auto &[loop, variant, places, time] : comparison.loops) {
    if (rows.size() == most_loops) {
      rest.as_written += time.as_written;
      rest.tuned += time.tuned;
      continue;
    }
    const std::string more =
        places > 1 ? " +" + std::to_string(places - 1) : "";
    rows.push_back(
        row_of(loop.title(title_width - more.size()) + more, time, variant));
  }
  if (const std::size_t more = comparison.loops.size() - rows.size())
    rows.push_back(row_of(std::to_string(more) + " more", rest));
  rows.push_back(row_of("outside these loops", comparison.outside_loops));
  rows.push_back(row_of("whole run", comparison.whole));
  return rows;
}

void print_comparison(const Comparison &comparison) {
  print_table(std::cout,
              {{"loop", Align::left},
               {"as written"},
               {"tuned"},
               {"speed-up"},
               {"variant", Align::left}},
              loop_rows(comparison, most_terminal_loops, terminal_title_width));
  std::cout << "  " << note_on_rows << "\n\n";
  for (const std::string &hint : comparison.hints)
    print_paragraph("Hint: " + hint);
  if (!comparison.hints.empty())
    std::cout << '\n';
  print_paragraph(speed_sentence(comparison));
  print_paragraph(output_sentence(comparison));
  for (const NamedOutputCheck &output : comparison.outputs)
    print_changes(output);
}

} // namespace apollo::tune
