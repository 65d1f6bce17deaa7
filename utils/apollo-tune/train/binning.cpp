#include "train/binning.hpp"

#include <algorithm>
#include <tuple>
#include <unordered_map>

namespace apollo::tune {
namespace {

constexpr std::size_t most_bins = 32;

/// Each distinct number if they are few, or else quantiles.
std::vector<double> bin_tops(std::vector<double> numbers, std::size_t bins) {
  constexpr std::size_t enough = 2048;
  if (numbers.size() > enough) {
    for (std::size_t index = 0; index < enough; ++index)
      numbers[index] = numbers[index * numbers.size() / enough];
    numbers.resize(enough);
  }
  std::sort(numbers.begin(), numbers.end());
  std::vector<double> tops = numbers;
  tops.erase(std::unique(tops.begin(), tops.end()), tops.end());
  if (tops.size() <= bins)
    return tops;
  tops.clear();
  for (std::size_t bin = 1; bin <= bins; ++bin)
    tops.push_back(numbers[(bin * numbers.size() / bins) - 1]);
  tops.erase(std::unique(tops.begin(), tops.end()), tops.end());
  return tops;
}

std::vector<runtime::TextCode>
commonest_texts(const SampleTable &table, const runtime::FeatureColumn &column,
                const Timings &timings) {
  std::unordered_map<runtime::TextCode, std::size_t> counts;
  for (const Timing &timing : timings)
    ++counts[column.text(timing.row)];
  counts.erase(runtime::missing_text);
  std::vector<runtime::TextCode> texts =
      mapped(counts, [](const auto &entry) { return entry.first; });
  std::sort(texts.begin(), texts.end(), [&](auto a, auto b) {
    return std::tie(counts[b], table.text(a)) <
           std::tie(counts[a], table.text(b));
  });
  texts.resize(std::min(texts.size(), most_bins));
  return texts;
}

} // namespace

Binning::Binning(const SampleTable &table, const runtime::FeatureColumn &column,
                 const Timings &timings)
    : column(&column), timings(&timings) {
  if (column.is_text()) {
    texts = commonest_texts(table, column, timings);
  } else {
    tops = bin_tops(numbers_in(-HUGE_VAL, HUGE_VAL), most_bins);
    if (!tops.empty())
      tops.pop_back();
  }
  for (const Timing &timing : timings)
    (table.value(column, timing.row).is_set() ? has_values : has_missing) =
        true;
}

std::size_t Binning::size() const {
  return (column->is_text() ? texts.size() : tops.size()) + 1;
}

std::size_t Binning::bin_of(std::uint32_t row) const {
  if (column->is_text()) {
    const runtime::TextCode text = column->text(row);
    if (text == runtime::missing_text)
      return size();
    return index_of(texts, text);
  }
  const double number = column->number(row);
  if (std::isnan(number))
    return size();
  return std::lower_bound(tops.begin(), tops.end(), number) - tops.begin();
}

std::vector<BinRange> Binning::candidates() const {
  std::vector<BinRange> ranges;
  const auto add = [&](std::size_t first, std::size_t last) {
    ranges.push_back({first, last, false});
    if (has_missing)
      ranges.push_back({first, last, true});
  };
  if (column->is_text()) {
    if (texts.size() + static_cast<std::size_t>(has_missing) < 2)
      return ranges;
    for (std::size_t bin = 0; bin < texts.size(); ++bin)
      add(bin, bin + 1);
  } else {
    // A range that ends with the last bin is another's complement.
    for (std::size_t first = 0; first < tops.size(); ++first)
      for (std::size_t last = first + 1; last < size(); ++last)
        add(first, last);
  }
  if (has_missing && has_values)
    ranges.push_back({0, 0, true});
  return ranges;
}

Split Binning::split_for(const BinRange &range) const {
  Split split{column};
  split.missing_is_yes = range.with_missing;
  if (column->is_text()) {
    if (range.last != 0)
      split.text = texts[range.first];
    return split;
  }
  split.high = range.last != 0 ? threshold_after(range.last - 1)
                               : std::numeric_limits<double>::lowest();
  if (range.first != 0)
    split.low = threshold_after(range.first - 1);
  if (!has_missing) {
    // Should it ever be missing, guess the commoner branch.
    double balance = 0;
    for (const Timing &timing : *timings)
      balance +=
          split.holds_for(timing.row) ? timing.launches : -timing.launches;
    split.missing_is_yes = balance > 0;
  }
  return split;
}

bool Binning::zoom(const BinRange &range) {
  if (column->is_text() || range.last == 0)
    return false;
  std::vector<double> finer;
  std::size_t coarse = 0;
  for (const std::size_t end : {range.first, range.last}) {
    if (end == 0)
      continue;
    const double low = end > 1 ? tops[end - 2] : -HUGE_VAL;
    const double high = end < tops.size() ? tops[end] : HUGE_VAL;
    const std::vector<double> around =
        bin_tops(numbers_in(low, high), most_bins / 2);
    coarse += 2;
    finer.insert(finer.end(), around.begin(), around.end());
    finer.push_back(tops[end - 1]);
  }
  std::sort(finer.begin(), finer.end());
  finer.erase(std::unique(finer.begin(), finer.end()), finer.end());
  if (finer.size() <= coarse)
    return false;
  tops = std::move(finer);
  return true;
}

std::vector<double> Binning::numbers_in(double low, double high) const {
  std::vector<double> numbers;
  for (const Timing &timing : *timings) {
    const double number = column->number(timing.row);
    if (number > low && number <= high)
      numbers.push_back(number);
  }
  return numbers;
}

double Binning::threshold_after(std::size_t bin) const {
  const std::vector<double> above = numbers_in(tops[bin], HUGE_VAL);
  if (above.empty())
    return tops[bin];
  return threshold_between(tops[bin],
                           *std::min_element(above.begin(), above.end()));
}

} // namespace apollo::tune
