#include "function_set/set_report.hpp"

#include "support/immortal.hpp"
#include "support/untrapped.hpp"

#include <apollo/detail/routes.hpp>

#include <algorithm>
#include <cmath>
#include <cstdio>

namespace apollo::runtime {
namespace {

constexpr std::size_t most_listed = 6;

struct SetReports {
  struct Entry {
    SetReport *living;
    std::string last_words;
  };
  std::mutex mutex;
  std::vector<Entry> entries;
};

[[gnu::destructor]] void print_set_reports() {
  const Untrapped untrapped;
  auto &reports = immortal<SetReports>();
  const std::lock_guard lock(reports.mutex);
  for (const auto &[living, last_words] : reports.entries)
    std::fputs((living != nullptr ? living->text() : last_words).c_str(),
               stderr);
}

std::string joined(const std::vector<std::string> &items) {
  std::string text;
  for (std::size_t i = 0; i < std::min(items.size(), most_listed); ++i)
    text += (i == 0 ? "" : ", ") + items[i];
  if (items.size() > most_listed)
    text += " and " + std::to_string(items.size() - most_listed) + " more";
  return text;
}

} // namespace

SetReport::SetReport(Selector &selector) : selector(selector) {
  auto &reports = immortal<SetReports>();
  const std::lock_guard lock(reports.mutex);
  position = reports.entries.size();
  reports.entries.push_back({this, ""});
}

SetReport::~SetReport() {
  auto &reports = immortal<SetReports>();
  const std::lock_guard lock(reports.mutex);
  reports.entries[position] = {nullptr, text()};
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
  text += "\n    calls: " + joined(items) + "\n";

  items.clear();
  for (const auto &[factor, share] : selector.shares(calls.smallest))
    items.push_back(factor + " " + std::to_string(std::lround(100 * share)) +
                    "%");
  return items.empty() ? text : text + "    shares: " + joined(items) + "\n";
}

} // namespace apollo::runtime
