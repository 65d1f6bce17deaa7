// Prints the table that APOLLO_REPORT=1 asks for, at exit.
#include "data/residency/fetch_report.hpp"
#include "heap/heap.hpp"
#include "kernel/census.hpp"
#include "kernel/kernel_state.hpp"
#include "kernel/shared_threshold.hpp"
#include "session/features.hpp"
#include "support/launcher.hpp"
#include "support/settings.hpp"
#include "support/strings.hpp"
#include "support/untrapped.hpp"

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <iomanip>
#include <sstream>

namespace apollo::runtime {
namespace {

using Row = std::vector<std::string>;
constexpr std::size_t text_columns = 2;

std::string sizes(std::uint64_t smallest, std::uint64_t largest) {
  return std::to_string(smallest) +
         (largest != smallest ? "-" + std::to_string(largest) : "");
}

std::string label(const TuningContext &tuning_context, detail::SegmentKind kind,
                  Context context) {
  std::vector<std::string> words;
  if (kind != detail::SegmentKind::range || tuning_context.num_segments != 1)
    words.push_back(
        std::string("index_type=") +
        index_type_names[static_cast<std::size_t>(kind)] +
        " stride=" + std::to_string(tuning_context.stride) +
        " num_segments=" + std::to_string(tuning_context.num_segments));
  if (context == Context::restrained)
    words.emplace_back("restrained");
  else if (context != Context::top_level)
    words.emplace_back(context == Context::in_parallel ? "in parallel"
                                                       : "resident");
  return words.empty() ? "" : joined(words, " ") + ": ";
}

/// Joins neighbours that agree.
std::vector<std::string> list_winners(const Selector &selector) {
  std::vector<std::string> winners;
  const FindingsByClass findings = selector.findings();
  for (auto next = findings.begin(); next != findings.end();) {
    Finding merged = next->second;
    for (; next != findings.end() && next->second.winner == merged.winner;
         ++next)
      merged.largest = next->second.largest;
    winners.push_back(selector.tunable().alternatives[merged.winner].name +
                      " " + sizes(merged.smallest, merged.largest));
  }
  return winners;
}

void append_placements(std::vector<std::string> &winners,
                       const KernelTuning &kernel, detail::SegmentKind kind) {
  for (const auto &[size, placed] : kernel.placements)
    if (size.first == kind && placed.placement.side() == Side::device)
      winners.push_back((winners.empty() ? "offload " : "but offload ") +
                        sizes(placed.smallest, placed.largest));
}

std::string list_choices(const KernelTuning &kernel) {
  std::vector<std::string> choices;
  for (const auto kind :
       {detail::SegmentKind::range, detail::SegmentKind::strided,
        detail::SegmentKind::list}) {
    for (const Context context :
         {Context::top_level, Context::restrained, Context::in_parallel,
          Context::resident_on_host}) {
      const TuningContext *tuning_context = kernel.find(kind, context);
      if (tuning_context == nullptr ||
          (context == Context::restrained &&
           threading_threshold().settled_limit() == 0))
        continue;
      auto winners = list_winners(tuning_context->selector);
      if (context == Context::resident_on_host)
        append_placements(winners, kernel, kind);
      if (!winners.empty())
        choices.push_back(label(*tuning_context, kind, context) +
                          joined(winners, ", "));
    }
  }
  return choices.empty() ? "not tuned" : joined(choices, "; ");
}

Row row_of(KernelTuning &kernel) {
  Row row{kernel.subject.location, kernel.subject.func};
  for (const auto &launches : kernel.launches)
    row.push_back(std::to_string(launches));

  const std::lock_guard lock(kernel.mutex);
  row.push_back(list_choices(kernel));
  if (kernel.checks != 0)
    row.back() += "; " + std::to_string(kernel.checks) + " extent checks";
  return row;
}

void print_table(std::ostream &out, const std::vector<Row> &rows) {
  std::vector<std::size_t> widths(rows.front().size() - 1);
  for (const Row &row : rows)
    for (std::size_t i = 0; i < widths.size(); ++i)
      widths[i] = std::max(widths[i], row[i].size());
  for (const Row &row : rows) {
    for (std::size_t i = 0; i < widths.size(); ++i)
      out << "  " << (i < text_columns ? std::left : std::right)
          << std::setw(static_cast<int>(widths[i])) << row[i];
    out << "  " << row.back() << '\n';
  }
}

void print_launches(std::ostream &out,
                    const std::vector<KernelTuning *> &kernels) {
  std::vector<Row> rows{{"kernel", "function"}};
  rows.front().insert(rows.front().end(), variant_kind_names.begin(),
                      variant_kind_names.end());
  rows.front().emplace_back("choice by trip count");
  for (KernelTuning *kernel : kernels)
    rows.push_back(row_of(*kernel));

  out << "apollo: launches by variant";
  if (const auto rank = launched_rank().in_job)
    out << ", on rank " << *rank;
  out << '\n' << std::setprecision(15);
  print_table(out, rows);
  if (const double limit = threading_threshold().settled_limit(); limit > 0)
    out << "  restrained: launches of under " << std::ceil(limit * 1e6)
        << " us stay on one thread\n";
  for (const auto &[name, value] : application_features()) {
    out << "  feature " << name << " = ";
    std::visit([&](const auto &held) { out << held << '\n'; }, value);
  }
}

[[gnu::destructor]] void print_report() {
  const Untrapped untrapped;
  const auto kernels = launched_kernels();
  const LoopCounts loops = count_loops();
  const bool has_loops = loops.tuned + loops.left != 0;
  // Reading the settings may warn, which would be noise without loops.
  if ((kernels.empty() && !has_loops) || !settings().report)
    return;

  std::ostringstream out;
  if (!kernels.empty())
    print_launches(out, kernels);
  if (has_loops)
    out << "apollo: parallel loops in the program: " << loops.tuned
        << " tuned, " << loops.left << " left as written\n";
  if (heap::is_in_use())
    print_traffic(out);
  std::fputs(out.str().c_str(), stderr);
}

} // namespace
} // namespace apollo::runtime
