#include "store/sample_header.hpp"

#include "store/csv_text.hpp"

#include <algorithm>
#include <functional>

namespace apollo::runtime {
namespace {

bool is_fixed_column(std::string_view cell) {
  return index_of(fixed_column_names, lower_case(cell_text(cell))) <
         fixed_column_names.size();
}

/// Apollo's own headings may be in any case. After a dot, the case matters.
std::string column_name(std::string_view heading) {
  // What pandas calls its own index when it reads it back.
  if (starts_with(heading, "Unnamed: "))
    return {};
  const std::string lower = lower_case(heading);
  const bool is_own = is_fixed_column(lower) || is_text_column(lower) ||
                      is_number_column(lower);
  return is_own && lower.find('.') == lower.npos ? lower : std::string(heading);
}

/// The cell that names a version of the format, or nothing.
std::string_view format_in(const std::vector<std::string_view> &cells) {
  for (const std::string_view cell : cells)
    if (starts_with(cell_text(cell), samples_format.name))
      return cell_text(cell);
  return {};
}

/// Passes over titles and notes, but never over a sample.
void skip_to_header(CsvReader &csv) {
  if (!csv.next())
    csv.reject("the file is empty");
  const std::size_t first_line = csv.line();
  const std::string start = excerpt(csv.cells().front());
  const std::vector<std::string_view> &cells = csv.cells();
  while (std::count_if(cells.begin(), cells.end(), is_fixed_column) <= 2) {
    if (!format_in(cells).empty() &&
        std::count_if(cells.begin(), cells.end(), std::not_fn(is_blank_cell)) >
            2)
      csv.reject("a sample with no header above it");
    if (!csv.next())
      throw StoreError(
          csv.path(), first_line,
          "no row is the header of Apollo's samples; the file starts with " +
              start);
  }
}

/// Another version may well have other columns. Then the version is the cause.
[[noreturn]] void reject_header(CsvReader &csv, const std::string &cause) {
  const std::size_t line = csv.line();
  const std::string_view found = csv.next() ? format_in(csv.cells()) : "";
  if (!found.empty() && found != samples_format.text())
    csv.reject(samples_format.describe_mismatch(found));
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
  skip_to_header(csv);
  for (std::size_t cell = 0; cell < csv.cells().size(); ++cell)
    names.push_back(column_name(checked_text(csv, cell)));

  for (const std::string_view name : fixed_column_names)
    if (cell_of(name) == names.size())
      reject_header(csv, "the column " + excerpt(name) + " is missing");

  for (std::size_t cell = 0; cell < names.size(); ++cell) {
    const std::string &name = names[cell];
    if (!name.empty() && cell_of(name) != cell)
      csv.reject("the column " + excerpt(name) + " appears twice");
    if (name.empty() ||
        index_of(fixed_column_names, name) < fixed_column_names.size())
      continue;
    if (starts_with(name, "op."))
      instructions.push_back(cell);
    else if (const auto column = table.add_column(name))
      features.push_back({cell, *column});
    else if (is_text_column(name) || is_number_column(name))
      csv.reject("the samples have more than " +
                 std::to_string(SampleTable::most_columns) + " features");
    else
      reject_header(csv,
                    "unknown column " + excerpt(name) +
                        ": name it app.NAME or text.NAME to make it a feature, "
                        "or clear its heading to skip it");
  }
}

} // namespace apollo::runtime
