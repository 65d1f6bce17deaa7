#include "store/sample_header.hpp"

#include "store/csv_text.hpp"
#include "store/sample_files.hpp"

#include <algorithm>
#include <set>

namespace apollo::runtime {
namespace {

std::size_t position_of(const std::vector<std::string> &names,
                        std::string_view name) {
  return std::find(names.begin(), names.end(), name) - names.begin();
}

/// Another version may well have other columns. Then the version is the cause.
[[noreturn]] void reject_header(CsvReader &csv, std::size_t format_cell,
                                const std::string &cause) {
  const std::size_t line = csv.line();
  if (csv.next() && format_cell < csv.cells().size()) {
    const std::string_view found = cell_text(csv.cells()[format_cell]);
    if (starts_with(found, samples_format.name) &&
        found != samples_format.text())
      csv.reject(samples_format.objection_to(found));
  }
  throw StoreError(csv.path(), line, cause);
}

} // namespace

std::string_view checked_text(const CsvReader &csv, std::size_t cell) {
  const std::string_view text = cell_text(csv.cells()[cell]);
  if (text.size() > most_text_bytes)
    csv.reject(excerpt(text) + " has more than " +
               std::to_string(most_text_bytes) + " bytes");
  if (!is_storable(text))
    csv.reject(excerpt(text) +
               " has a control character or is not UTF-8: the file is damaged, "
               "or was saved in another encoding");
  return text;
}

SampleHeader::SampleHeader(CsvReader &csv, SampleTable &table) {
  for (std::size_t cell = 0; cell < csv.cells().size(); ++cell) {
    const std::string_view name = checked_text(csv, cell);
    // What pandas calls its own index when it reads it back.
    names.emplace_back(starts_with(name, "Unnamed: ") ? "" : name);
  }
  const std::size_t format_cell = position_of(names, "format");
  if (format_cell == names.size())
    csv.reject("the first row must be the header of Apollo's samples, but it "
               "has no column \"format\"; it starts with " +
               excerpt(csv.cells().front()));

  for (std::size_t index = 0; index < fixed.size(); ++index) {
    fixed[index] = position_of(names, fixed_column_names[index]);
    if (fixed[index] == names.size())
      reject_header(csv, format_cell,
                    "the column " + excerpt(fixed_column_names[index]) +
                        " is missing");
  }

  std::set<std::string_view> seen;
  for (std::size_t cell = 0; cell < names.size(); ++cell) {
    const std::string &name = names[cell];
    if (name.empty() || std::count(fixed.begin(), fixed.end(), cell) != 0) {
      seen.insert(name);
      continue;
    }
    if (!seen.insert(name).second)
      csv.reject("the column " + excerpt(name) + " appears twice");
    if (starts_with(name, "op."))
      instructions.push_back(cell);
    else if (const auto column = table.add_column(name))
      features.push_back({cell, *column});
    else if (is_text_column(name) || is_number_column(name))
      csv.reject("the samples have more than " +
                 std::to_string(SampleTable::most_columns) + " features");
    else
      reject_header(csv, format_cell,
                    "unknown column " + excerpt(name) +
                        ": name it app.NAME or text.NAME to make it a feature, "
                        "or clear its heading to skip it");
  }
}

} // namespace apollo::runtime
