#include "function_set/set_report.hpp"

#include "support/locked.hpp"
#include "support/strings.hpp"
#include "support/untrapped.hpp"

#include <apollo/detail/routes.hpp>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <vector>

namespace apollo::runtime {
namespace {

constexpr std::size_t most_listed = 6;

struct ReportEntry {
  SetReport *living;
  std::string final_text;
};
using SetReports = Locked<std::vector<ReportEntry>>;

[[gnu::destructor]] void print_set_reports() {
  const Untrapped untrapped;
  const SetReports reports;
  for (const auto &[living, final_text] : *reports)
    std::fputs((living != nullptr ? living->text() : final_text).c_str(),
               stderr);
}

std::string short_list(std::vector<std::string> items) {
  const std::size_t more = items.size() - std::min(items.size(), most_listed);
  items.resize(items.size() - more);
  return joined(items, ", ") +
         (more != 0 ? " and " + std::to_string(more) + " more" : "");
}

} // namespace

SetReport::SetReport(Selector &selector) : selector(selector) {
  const SetReports reports;
  position = reports->size();
  reports->push_back({this, ""});
}

SetReport::~SetReport() {
  const SetReports reports;
  (*reports)[position] = {nullptr, text()};
}

void SetReport::count(std::size_t alternative, std::uint64_t size) {
  const std::lock_guard lock(mutex);
  Calls &calls =
      by_class.try_emplace(detail::size_class(size), Calls{size, size, {}})
          .first->second;
  calls.smallest = std::min(calls.smallest, size);
  calls.largest = std::max(calls.largest, size);
  ++calls.by_alternative[alternative];
}

std::string SetReport::text() {
  const std::lock_guard lock(mutex);
  std::string text =
      "apollo: function set " + selector.tunable().subject.func + "\n";
  for (const auto &[index, calls] : by_class)
    text += describe(calls);
  return text;
}

std::string SetReport::describe(const Calls &calls) const {
  std::string text = "  size " + std::to_string(calls.smallest);
  if (calls.largest != calls.smallest)
    text += "-" + std::to_string(calls.largest);
  const auto &alternatives = selector.tunable().alternatives;
  const auto winner = selector.winner(calls.smallest);
  text += winner ? ": winner " + alternatives[*winner].name : ": no winner";

  std::multimap<std::uint64_t, std::size_t, std::greater<>> busiest;
  for (const auto &[alternative, count] : calls.by_alternative)
    busiest.emplace(count, alternative);
  std::vector<std::string> items;
  items.reserve(busiest.size());
  for (const auto &[count, alternative] : busiest)
    items.push_back(alternatives[alternative].name + " " +
                    std::to_string(count));
  text += "\n    calls: " + short_list(items) + "\n";

  items.clear();
  for (const auto &[factor, share] : selector.shares(calls.smallest))
    items.push_back(factor + " " + std::to_string(std::lround(100 * share)) +
                    "%");
  return items.empty() ? text
                       : text + "    shares: " + short_list(items) + "\n";
}

} // namespace apollo::runtime
