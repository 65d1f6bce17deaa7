#include "compare/outputs.hpp"

#include "compare/printed_line.hpp"
#include "support/containers.hpp"
#include "train/containers.hpp"

#include <cmath>
#include <istream>
#include <map>
#include <sstream>
#include <unordered_map>

namespace apollo::tune {
namespace {

using Lines = Outputs::Lines;

/// A sum in another order changes by less.
constexpr double largest_rounding = 1e-9;
/// A number that varies by less is a result with noise, and not a timing.
constexpr double largest_noise = 1e-4;
constexpr double tolerance_by_noise = 100;

/// Such as a rate, or a residual.
constexpr double largest_change_if_varying = 1000;

using LinesByShape = std::map<std::string, std::vector<PrintedLine>>;

using LineCounts = std::unordered_map<const std::string *, std::size_t>;

LineCounts counts_of(const Lines &lines) {
  LineCounts counts;
  for (const std::string *line : lines)
    ++counts[line];
  return counts;
}

void keep_common(LineCounts &common, const Lines &lines) {
  LineCounts own = counts_of(lines);
  for (auto &[line, count] : common)
    count = std::min(count, own[line]);
}

LinesByShape all_but(LineCounts common, const Lines &lines) {
  LinesByShape rest;
  for (const std::string *line : lines) {
    if (std::size_t &count = common[line]; count != 0) {
      --count;
      continue;
    }
    PrintedLine printed(*line);
    rest[printed.shape].push_back(std::move(printed));
  }
  return rest;
}

Lines only(LineCounts common, const Lines &lines) {
  Lines kept;
  for (const std::string *line : lines)
    if (std::size_t &count = common[line]; count != 0) {
      --count;
      kept.push_back(line);
    }
  return kept;
}

double relative_difference(double one, double other) {
  if (one == other)
    return 0;
  const double difference =
      std::abs(one - other) / std::max(std::abs(one), std::abs(other));
  return std::isnan(difference) ? 1 : difference;
}

/// Lines of one shape, in each run as written.
using Column = std::vector<std::vector<PrintedLine>>;

double spread_of(const Column &runs, std::size_t line, std::size_t place) {
  double spread = 0;
  for (const auto &run : runs)
    spread =
        std::max(spread, relative_difference(runs[0][line].numbers[place].value,
                                             run[line].numbers[place].value));
  return spread;
}

std::size_t count_steady(const Column &runs) {
  std::size_t count = 0;
  for (std::size_t line = 0; line < runs[0].size(); ++line)
    for (std::size_t place = 0; place < runs[0][line].numbers.size(); ++place)
      count += spread_of(runs, line, place) < largest_noise ? 1 : 0;
  return count;
}

void sort_by_numbers(std::vector<PrintedLine> &lines) {
  std::sort(lines.begin(), lines.end(),
            [](auto &one, auto &other) { return one.numbers < other.numbers; });
}

/// What the runs as written lead one to expect of the lines of one shape.
class Expectation {
public:
  explicit Expectation(Column printed) : runs(std::move(printed)) {
    Column sorted = runs;
    std::for_each(sorted.begin(), sorted.end(), sort_by_numbers);
    // Ranks take their turns at random, whereas steps come in order.
    is_sorted = count_steady(sorted) > count_steady(runs);
    if (is_sorted)
      runs = std::move(sorted);
  }

  /// Returns how many of the lines were compared only in part.
  std::size_t check(std::vector<PrintedLine> got, OutputCheck &result) const {
    if (is_sorted)
      sort_by_numbers(got);
    const std::vector<PrintedLine> &wanted = runs[0];
    std::size_t varying = 0;
    for (std::size_t line = 0; line < std::max(got.size(), wanted.size());
         ++line) {
      bool varies = false;
      if (line >= got.size())
        result.changes.push_back({*wanted[line].text, ""});
      else if (line >= wanted.size())
        result.changes.push_back({"", *got[line].text});
      else if (!agrees(line, got[line], varies, result.rounding))
        result.changes.push_back({*wanted[line].text, *got[line].text});
      varying += varies ? 1 : 0;
    }
    return varying;
  }

private:
  bool agrees(std::size_t line, const PrintedLine &got, bool &varies,
              double &rounding) const {
    for (std::size_t place = 0; place < got.numbers.size(); ++place) {
      const PrintedNumber &wanted = runs[0][line].numbers[place];
      const PrintedNumber &number = got.numbers[place];
      const double spread = spread_of(runs, line, place);
      const double difference = relative_difference(wanted.value, number.value);
      const bool is_exact = wanted.is_whole && number.is_whole;
      const bool is_unsteady =
          spread >= largest_noise || (is_exact && spread != 0);
      if (wanted.is_time &&
          (is_unsteady || (wanted.is_coarse && difference != 0))) {
        varies = true;
      } else if (is_unsteady) {
        varies = true;
        if (std::abs(number.value) >
            largest_change_if_varying * largest_at(line, place))
          return false;
      } else if (is_exact
                     ? wanted.text != number.text
                     : difference > std::max(largest_rounding,
                                             tolerance_by_noise * spread)) {
        return false;
      } else {
        rounding = std::max(rounding, difference);
      }
    }
    return true;
  }

  double largest_at(std::size_t line, std::size_t place) const {
    double largest = 0;
    for (const auto &run : runs)
      largest = std::max(largest, std::abs(run[line].numbers[place].value));
    return largest;
  }

  Column runs;
  bool is_sorted;
};

std::vector<const std::string *> texts_of(const LinesByShape &lines) {
  std::vector<const std::string *> texts;
  for (const auto &[shape, alike] : lines)
    runtime::append(texts, mapped(alike, &PrintedLine::text));
  return texts;
}

std::set<std::string> words_of(const Lines &lines) {
  std::set<std::string> words;
  for (const std::string *line : lines) {
    std::istringstream text(*line);
    for (std::string word; text >> word;)
      words.insert(word);
  }
  return words;
}

/// Lines whose words vary too, as with dates and addresses.
class UnsteadyLines {
public:
  explicit UnsteadyLines(const std::vector<LinesByShape> &runs)
      : example(texts_of(runs[0])), common_words(words_of(example)) {
    for (const LinesByShape &run : runs) {
      const Lines lines = texts_of(run);
      const std::set<std::string> own = words_of(lines);
      most = std::max(most, lines.size());
      for (auto word = common_words.begin(); word != common_words.end();)
        word =
            own.count(*word) != 0 ? std::next(word) : common_words.erase(word);
    }
  }

  /// They must be no more, and have the words that all runs as written had.
  std::size_t check(const Lines &got, OutputCheck &result) const {
    const std::set<std::string> words = words_of(got);
    if (got.size() > most ||
        !std::includes(words.begin(), words.end(), common_words.begin(),
                       common_words.end()))
      for (std::size_t i = 0; i < std::max(got.size(), example.size()); ++i)
        result.changes.push_back({i < example.size() ? *example[i] : "",
                                  i < got.size() ? *got[i] : ""});
    return most;
  }

private:
  Lines example;
  std::set<std::string> common_words;
  std::size_t most = 0;
};

/// Takes out the shapes that every run has equally often.
std::map<std::string, Expectation>
take_steady(std::vector<LinesByShape> &runs) {
  std::map<std::string, Expectation> steady;
  for (const auto &[shape, first] : LinesByShape(runs[0])) {
    const auto has_as_many = [&shape = shape,
                              count = first.size()](const LinesByShape &run) {
      return run.count(shape) != 0 && run.at(shape).size() == count;
    };
    if (!runtime::all_of(runs, has_as_many))
      continue;
    Column column;
    for (LinesByShape &run : runs)
      column.push_back(std::move(run.extract(shape).mapped()));
    steady.emplace(shape, Expectation(std::move(column)));
  }
  return steady;
}

} // namespace

Lines Outputs::read(std::istream &text) {
  Lines lines;
  for (std::string line; std::getline(text, line);) {
    if (runtime::starts_with(line, "apollo: "))
      from_apollo.insert(line);
    else if (!runtime::any_of(ignored, [&](const std::string &part) {
               return line.find(part) != std::string::npos;
             }))
      lines.push_back(&*distinct.insert(line).first);
  }
  return lines;
}

OutputCheck Outputs::check() const {
  LineCounts common = counts_of(as_written.front());
  for (const std::vector<Lines> *runs : {&as_written, &tuned})
    for (const Lines &run : *runs)
      keep_common(common, run);
  std::vector<LinesByShape> unsteady = mapped(
      as_written, [&](const Lines &run) { return all_but(common, run); });
  const std::map<std::string, Expectation> steady = take_steady(unsteady);
  const UnsteadyLines others(unsteady);
  const Lines order = only(common, as_written.front());
  const auto keeps_order = [&](const Lines &run) {
    return only(common, run) == order;
  };

  OutputCheck result;
  result.lines = as_written.front().size();
  result.is_reordered = runtime::all_of(as_written, keeps_order) &&
                        !runtime::all_of(tuned, keeps_order);
  for (const Lines &run : tuned) {
    LinesByShape rest = all_but(common, run);
    std::size_t varying = 0;
    for (const auto &[shape, expected] : steady) {
      varying += expected.check(std::move(rest[shape]), result);
      rest.erase(shape);
    }
    varying += others.check(texts_of(rest), result);
    result.varying_lines = std::max(result.varying_lines, varying);
    if (!result.changes.empty())
      break;
  }
  return result;
}

} // namespace apollo::tune
