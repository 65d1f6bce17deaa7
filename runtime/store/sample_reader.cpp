#include "store/csv_numbers.hpp"
#include "store/csv_text.hpp"
#include "store/sample_files.hpp"
#include "store/sample_header.hpp"

#include <algorithm>
#include <filesystem>

namespace apollo::runtime {
namespace {

/// Adds the rows of one file to a table.
class RowReader {
public:
  RowReader(CsvReader &csv, SampleTable &table)
      : csv(csv), table(table), header(csv, table), numbers(csv) {
    for (const char *name : {"format", "machine", "mode", "kernel", "body_hash",
                             "location", "func", "default_variant"})
      origin_cells.push_back(header.cell_of(name));
    origin_cells.insert(origin_cells.end(), header.instructions.begin(),
                        header.instructions.end());
  }

  void read_row() {
    check_size();
    Sample sample = origin();
    sample.variant = table.intern(required_text(variant));
    sample.num_indices = count(num_indices);
    sample.nanoseconds = count(nanoseconds);
    sample.launches = count(launches);
    // It has twelve digits after two minutes, and only says when a row was.
    sample.elapsed_ns = count(elapsed_ns, Rounding::allowed);
    table.append(sample);

    for (const auto &[cell, column] : header.features) {
      if (is_missing(cell))
        continue;
      if (table.columns()[column].is_text())
        table.set_text(column, table.intern(checked_text(csv, cell)));
      else
        table.set_number(column, number(cell));
    }
  }

  void finish() const { numbers.check_decimal_marks(); }

private:
  bool is_missing(std::size_t cell) const {
    return is_blank_cell(csv.cells()[cell]);
  }

  double number(std::size_t cell) {
    return numbers.number(csv.cells()[cell], header.names[cell]);
  }

  std::uint64_t count(std::size_t cell, Rounding rounding = Rounding::refused) {
    return numbers.count(csv.cells()[cell], header.names[cell], rounding);
  }

  std::string text(std::string_view column) const {
    return std::string(checked_text(csv, header.cell_of(column)));
  }

  std::string_view required_text(std::size_t cell) const {
    if (is_missing(cell))
      csv.reject("the column " + excerpt(header.names[cell]) + " is empty");
    return checked_text(csv, cell);
  }

  void check_size() const {
    const std::size_t cells = csv.cells().size();
    const std::size_t columns = header.names.size();
    bool fits = cells >= columns;
    for (std::size_t cell = columns; cell < cells; ++cell)
      fits = fits && is_missing(cell);
    if (!fits)
      csv.reject("this row has " + std::to_string(cells) +
                 " cells, but the header has " + std::to_string(columns));
    if (table.size() * (table.columns().size() + 1) >= most_sample_cells)
      csv.reject("the samples have more than " +
                 std::to_string(most_sample_cells) + " cells; use fewer files");
  }

  /// A sample with this row's run and subject. Their cells are most of a row
  /// and repeat all through the file, so each spelling is parsed only once.
  Sample origin() {
    spelling.clear();
    for (const std::size_t cell : origin_cells)
      spelling.append(csv.cells()[cell]).push_back('\r'); // No cell has one.
    if (const auto known = origins.find(spelling); known != origins.end())
      return known->second;

    check_format();
    return origins[spelling] = {run(), subject()};
  }

  void check_format() const {
    const std::string_view found = required_text(header.cell_of("format"));
    if (found == "format")
      csv.reject("a second header; keep each run in a file of its own");
    if (found != samples_format.text())
      csv.reject(samples_format.describe_mismatch(found));
  }

  std::uint32_t run() {
    std::string mode = text("mode");
    // Spreadsheets give a word a capital as it is typed.
    if (const auto lower = lower_case(mode);
        lower == "tune" || lower == "record")
      mode = lower;
    const auto [entry, is_new] = runs.try_emplace({text("machine"), mode});
    if (is_new)
      entry->second =
          table.add_run({entry->first.first, entry->first.second, csv.path()});
    return entry->second;
  }

  std::uint32_t subject() {
    Subject subject{std::string(required_text(header.cell_of("kernel"))),
                    text("body_hash"),
                    text("location"),
                    text("func"),
                    text("default_variant"),
                    {}};
    for (const std::size_t cell : header.instructions)
      if (!is_missing(cell))
        subject.instructions[header.names[cell]] = number(cell);
    return table.add_subject(subject);
  }

  CsvReader &csv;
  SampleTable &table;
  SampleHeader header;
  CsvNumbers numbers;
  std::size_t variant = header.cell_of("variant");
  std::size_t num_indices = header.cell_of("num_indices");
  std::size_t nanoseconds = header.cell_of("nanoseconds");
  std::size_t launches = header.cell_of("launches");
  std::size_t elapsed_ns = header.cell_of("elapsed_ns");
  std::vector<std::size_t> origin_cells;
  std::string spelling;
  std::unordered_map<std::string, Sample> origins;
  std::map<std::pair<std::string, std::string>, std::uint32_t> runs;
};

} // namespace

SampleTable read_samples(const std::vector<std::string> &paths,
                         const ReadProgress &progress) {
  std::uint64_t total = 0;
  for (const std::string &path : paths)
    total += InputFile(path, most_sample_file_bytes).size();
  // A running application may have replaced its file by a longer one since.
  const auto report = [&](std::uint64_t done) {
    if (progress)
      progress(std::min(done, total), total);
  };

  SampleTable table;
  std::uint64_t done = 0;
  for (const std::string &path : paths) {
    CsvReader csv(path, most_sample_file_bytes);
    RowReader reader(csv, table);
    while (csv.next()) {
      reader.read_row();
      if (table.size() % 16384 == 0)
        report(done + csv.bytes_read());
    }
    reader.finish();
    done += csv.bytes_read();
    report(done);
  }
  return table;
}

std::vector<std::string> find_sample_files(const std::string &path) {
  namespace fs = std::filesystem;
  std::error_code error;
  if (!fs::is_directory(path, error) && !error)
    return {path};
  std::vector<std::string> paths;
  for (fs::directory_iterator entry(path, error), end; !error && entry != end;
       entry.increment(error)) {
    const fs::path &file = entry->path();
    const std::string name = file.filename();
    // `~$NAME` is Excel's note that NAME is open.
    if ((file.extension() == ".csv" || file.extension() == ".CSV") &&
        !starts_with(name, ".") && !starts_with(name, "~$"))
      paths.push_back(file);
  }
  if (error)
    throw StoreError(path, "cannot open it: " + error.message());
  std::sort(paths.begin(), paths.end());
  return paths;
}

} // namespace apollo::runtime
