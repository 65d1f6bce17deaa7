#include "store/csv_text.hpp"
#include "store/files.hpp"
#include "store/sample_files.hpp"
#include "support/quiet_arithmetic.hpp"

#include <charconv>
#include <cmath>
#include <set>

#include <unistd.h>

namespace apollo::runtime {
namespace {

constexpr std::size_t flush_bytes = std::size_t{256} << 10U;

/// Each cell but a row's first comes with the comma before it.
std::string next_cell(const std::string &text) {
  return text.empty() ? "," : ',' + text_cell(text);
}

void append_count(std::string &out, std::uint64_t count) {
  char digits[24] = {','};
  out.append(digits, std::to_chars(digits + 1, std::end(digits), count).ptr);
}

void append_number(std::string &out, double number) {
  if (number >= 0 && number < 1e15 && number == std::floor(number))
    append_count(out, static_cast<std::uint64_t>(number));
  else
    out += std::isnan(number) ? "," : ',' + number_text(number);
}

/// The cells that repeat from row to row, each spelt only once.
struct RepeatedCells {
  RepeatedCells(const SampleTable &table,
                const std::set<std::string> &instruction_names) {
    for (const SampleRun &run : table.runs())
      runs.push_back(samples_format.text() + next_cell(run.machine) +
                     next_cell(run.mode));
    for (TextCode code = 0; code < table.text_count(); ++code)
      texts.push_back(code == missing_text ? ","
                                           : ',' + text_cell(table.text(code)));
    for (const Subject &subject : table.subjects()) {
      subjects.push_back(',' + text_cell(subject.kernel) +
                         next_cell(subject.body_hash) +
                         next_cell(subject.location) + next_cell(subject.func) +
                         next_cell(subject.default_variant));
      std::string &counts = instructions.emplace_back();
      for (const std::string &name : instruction_names)
        append_number(counts, subject.instruction(name));
    }
  }

  std::vector<std::string> runs;
  std::vector<std::string> subjects;
  std::vector<std::string> instructions;
  std::vector<std::string> texts;
};

} // namespace

std::string new_samples_path(const std::string &folder) {
  char name[65] = {};
  ::gethostname(name, sizeof name - 1);
  std::string host = name;
  constexpr const char *portable = "abcdefghijklmnopqrstuvwxyz"
                                   "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_";
  host = host.substr(0, host.find_first_not_of(portable));
  return folder + "/samples-" + host + '-' + std::to_string(::getpid()) + '-' +
         unique_token() + ".csv";
}

void write_samples(const SampleTable &table, const std::string &path) {
  const QuietArithmetic arithmetic;
  const std::set<std::string> instruction_names = table.instruction_names();
  if (fixed_column_names.size() + table.columns().size() +
          instruction_names.size() >
      most_csv_cells)
    throw StoreError(path, "cannot write it: it would have more than " +
                               std::to_string(most_csv_cells) + " columns");
  std::string out = joined(fixed_column_names, ",");
  for (const FeatureColumn &column : table.columns())
    out += next_cell(column.name());
  for (const std::string &name : instruction_names)
    out += next_cell(name);
  out += '\n';

  Replacement file(path);
  const RepeatedCells cells(table, instruction_names);
  for (std::size_t row = 0; row < table.size(); ++row) {
    const Sample &sample = table.samples()[row];
    out.append(cells.runs[sample.run])
        .append(cells.subjects[sample.subject])
        .append(cells.texts[sample.variant]);
    for (const std::uint64_t count : {sample.num_indices, sample.nanoseconds,
                                      sample.launches, sample.elapsed_ns})
      append_count(out, count);
    for (const FeatureColumn &column : table.columns()) {
      if (column.is_text())
        out += cells.texts[column.text(row)];
      else
        append_number(out, column.number(row));
    }
    out.append(cells.instructions[sample.subject]).push_back('\n');
    if (out.size() >= flush_bytes) {
      file.write(out);
      out.clear();
    }
  }
  file.write(out);
  file.commit();
}

} // namespace apollo::runtime
