// Which runs to learn from, and in what order.
#include "train/dataset.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <map>
#include <stdexcept>

namespace apollo::tune {
namespace {

std::string choose_machine(const runtime::SampleTable &table,
                           const std::string &wanted) {
  std::map<std::string, std::string> examples;
  for (const runtime::SampleRun &run : table.runs())
    examples.emplace(run.machine, run.file);
  if (!wanted.empty() && examples.count(wanted) != 0)
    return wanted;

  std::vector<std::string> matches;
  std::string list;
  for (const auto &[machine, file] : examples) {
    if (machine.find(wanted) != std::string::npos)
      matches.push_back(machine);
    list.append("\n  '").append(machine).append("', as in ").append(file);
  }
  if (matches.size() == 1)
    return matches.front();
  if (matches.empty())
    throw std::runtime_error("no machine's key contains '" + wanted +
                             "'; the samples are from" + list);
  throw std::runtime_error("the samples are from different machines or thread "
                           "counts; choose one with --machine:" +
                           list);
}

/// A spreadsheet keeps fewer digits than a double has.
std::uint32_t leading_bits(double number) {
  const auto rounded = static_cast<float>(std::clamp(number, -1e38, 1e38));
  std::uint32_t bits = 0;
  std::memcpy(&bits, &rounded, sizeof bits);
  return bits;
}

/// Sums, so the order of rows and columns does not show. Zero if it has none.
std::vector<std::uint64_t> run_fingerprints(const runtime::SampleTable &table) {
  const std::hash<std::string> hash;
  std::vector<std::uint64_t> texts;
  texts.reserve(table.text_count());
  for (runtime::TextCode code = 0; code < table.text_count(); ++code)
    texts.push_back(hash(table.text(code)));
  const auto subjects = mapped(table.subjects(), [&](const auto &subject) {
    return hash(subject.kernel + ' ' + subject.body_hash);
  });
  const auto names = mapped(
      table.columns(), [&](const auto &column) { return hash(column.name()); });

  std::vector<std::uint64_t> sums(table.runs().size());
  for (std::size_t row = 0; row < table.size(); ++row) {
    const runtime::Sample &sample = table.samples()[row];
    std::uint64_t bits = subjects[sample.subject];
    for (const std::uint64_t part :
         {texts[sample.variant], sample.num_indices, sample.nanoseconds,
          sample.launches, sample.elapsed_ns})
      bits = mix_bits(bits + part);
    for (std::size_t index = 0; index < names.size(); ++index) {
      const runtime::FeatureColumn &column = table.columns()[index];
      if (column.text(row) != runtime::missing_text)
        bits += mix_bits(names[index] + texts[column.text(row)]);
      else if (!std::isnan(column.number(row)))
        bits += mix_bits(names[index] + leading_bits(column.number(row)));
    }
    sums[sample.run] += mix_bits(bits);
  }
  return sums;
}

} // namespace

std::vector<std::optional<std::uint32_t>>
choose_runs(Dataset &dataset, const std::string &machine) {
  const SampleTable &table = dataset.table;
  dataset.machine = choose_machine(table, machine);
  const std::vector<std::uint64_t> fingerprints = run_fingerprints(table);

  std::map<std::uint64_t, std::size_t> distinct;
  for (std::size_t index = 0; index < fingerprints.size(); ++index) {
    const runtime::SampleRun &run = table.runs()[index];
    if (run.machine == dataset.machine && fingerprints[index] != 0 &&
        !distinct.emplace(fingerprints[index], index).second)
      dataset.copies.push_back(run.file);
  }
  std::vector<std::optional<std::uint32_t>> places(fingerprints.size());
  for (const auto &[fingerprint, index] : distinct)
    places[index] = dataset.run_count++;
  return places;
}

} // namespace apollo::tune
