#include "kernel/choices.hpp"

#include "kernel/shared_threshold.hpp"
#include "support/strings.hpp"

namespace apollo::runtime {
namespace {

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

} // namespace

std::vector<std::string> list_choices(KernelTuning &kernel) {
  const std::lock_guard lock(kernel.mutex);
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
  return choices;
}

} // namespace apollo::runtime
