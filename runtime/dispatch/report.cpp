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

std::string list_winners(const SizeTuner &tuner) {
  std::string text;
  for (const auto &winner : tuner.winners()) {
    text += text.empty() ? "" : ", ";
    text += variant_names[winner.alternative];
    text += " " + std::to_string(winner.smallest);
    if (winner.largest != winner.smallest)
      text += "-" + std::to_string(winner.largest);
  }
  return text;
}

Row row_of(Learning &kernel) {
  Row row{kernel.location, kernel.func};
  for (const auto &launches : kernel.launches)
    row.push_back(std::to_string(launches));

  const std::lock_guard lock(kernel.mutex);
  std::string choices = list_winners(kernel.at_top_level);
  const std::string nested = list_winners(kernel.in_parallel);
  if (!nested.empty())
    choices += (choices.empty() ? "" : "; ") + ("in parallel: " + nested);
  row.push_back(choices.empty() ? "not tuned" : choices);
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
