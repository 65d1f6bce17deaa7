// Prints the table that APOLLO_REPORT=1 asks for, at exit.
#include "dispatch/features.hpp"
#include "dispatch/kernel_state.hpp"

#include <algorithm>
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

void append(std::string &list, const char *separator, const std::string &item) {
  if (!item.empty())
    list += (list.empty() ? "" : separator) + item;
}

std::string label(const SegmentFeatures &segment, Context context) {
  constexpr std::array index_types{"range", "strided", "list"};
  std::string text;
  if (segment.index_type != detail::SegmentKind::range ||
      segment.num_segments != 1)
    text = std::string("index_type=") +
           index_types[static_cast<std::size_t>(segment.index_type)] +
           " stride=" + std::to_string(segment.stride) +
           " num_segments=" + std::to_string(segment.num_segments);
  if (context != Context::top_level)
    append(text, " ",
           context == Context::resident ? "resident" : "in parallel");
  return text.empty() ? text : text + ": ";
}

std::string list_choices(const Learning &kernel) {
  std::string choices;
  for (const auto &[key, tuned] : kernel.tuners) {
    std::string winners;
    for (const auto &winner : tuned.tuner.winners())
      append(winners, ", ",
             variant_names[winner.alternative] +
                 (" " + sizes(winner.smallest, winner.largest)));
    for (const auto &[size, placed] : kernel.placements)
      if (key == std::pair{size.first, Context::resident} &&
          placed.placement.side() == Side::device)
        append(winners, ", ",
               (winners.empty() ? "offload " : "but offload ") +
                   sizes(placed.smallest, placed.largest));
    if (!winners.empty())
      append(choices, "; ", label(tuned.latest, key.second) + winners);
  }
  return choices.empty() ? "not tuned" : choices;
}

Row row_of(Learning &kernel) {
  Row row{kernel.location, kernel.func};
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

[[gnu::destructor]] void print_report() {
  // Reading the settings may warn, which would be noise without kernels.
  const auto kernels = launched_kernels();
  if (kernels.empty() || !settings().report)
    return;

  std::vector<Row> rows{{"kernel", "function"}};
  rows.front().insert(rows.front().end(), variant_names.begin(),
                      variant_names.end());
  rows.front().emplace_back("choice by trip count");
  for (Learning *kernel : kernels)
    rows.push_back(row_of(*kernel));

  std::ostringstream out;
  out << "apollo: launches by variant\n" << std::setprecision(15);
  print_table(out, rows);
  for (const auto &[name, value] : application_features()) {
    out << "  feature " << name << " = ";
    std::visit([&](const auto &held) { out << held << '\n'; }, value);
  }
  std::fputs(out.str().c_str(), stderr);
}

} // namespace
} // namespace apollo::runtime
