#include "mpi/tuning/report.hpp"

#include "support/immortal.hpp"
#include "support/settings.hpp"

#include <cstdio>
#include <map>
#include <mutex>

namespace apollo::mpi::detail {
namespace {

class OperationReport {
public:
  /// Objects that are alike share a line, with the choice of the last.
  void add(const std::string &title, const Usage &usage) {
    const std::lock_guard lock(mutex);
    const auto [entry, is_new] = positions.try_emplace(title, lines.size());
    if (is_new)
      lines.emplace_back(title, Usage{});
    Usage &sum = lines[entry->second].second;
    sum = {usage.choice, sum.calls + usage.calls,
           sum.searching_calls + usage.searching_calls};
  }

private:
  void print() {
    const std::lock_guard lock(mutex);
    std::string text;
    for (const auto &[title, usage] : lines)
      text += "  " + title + ": " + usage.choice.implementation +
              (usage.choice.is_settled ? "" : " so far") + "; " +
              std::to_string(usage.calls) + " calls, " +
              std::to_string(usage.searching_calls) + " in searches\n";
    if (!text.empty())
      std::fputs(("apollo: MPI operations\n" + text).c_str(), stderr);
  }

  std::mutex mutex;
  std::map<std::string, std::size_t> positions;
  std::vector<std::pair<std::string, Usage>> lines;
  Cleanup printing{[this] { print(); }};
};

} // namespace

std::unique_ptr<Cleanup> report_at_end(const Subject &subject, int ranks,
                                       std::function<Usage()> usage) {
  if (!runtime::settings().report)
    return nullptr;
  // Made first, so that it prints last.
  auto &report = runtime::immortal<OperationReport>();
  const std::string title = subject.operation + " " + subject.label +
                            (subject.is_overlapped ? ", overlapped, " : ", ") +
                            std::to_string(ranks) +
                            (ranks == 1 ? " rank" : " ranks");
  return std::make_unique<Cleanup>([&report, title, usage = std::move(usage)] {
    if (const Usage last = usage(); last.calls > 0)
      report.add(title, last);
  });
}

} // namespace apollo::mpi::detail
