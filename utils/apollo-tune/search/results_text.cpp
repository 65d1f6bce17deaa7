#include "search/invocation.hpp"
#include "search/results.hpp"
#include "terminal/table.hpp"

#include <algorithm>
#include <cmath>
#include <ostream>

namespace apollo::tune {
namespace {

using Ranking = std::vector<RankedCombination>;

constexpr std::size_t default_rows = 10;
constexpr std::size_t max_default_rows = 30;
constexpr std::size_t listed_failures = 5;
constexpr double min_listed_share = 0.02;

void print_summary(const SearchResults &results, std::ostream &out) {
  const CommandTuner &tuner = results.tuner;
  out << "The " << name_of(tuner.settings().method) << " search "
      << (tuner.ask() ? "is unfinished. It " : "") << "tried "
      << tuner.combinations_tried() << " of " << results.space.size()
      << " combinations in " << tuner.runs() << " runs";
  if (results.recalled_runs > 0)
    out << ", " << results.recalled_runs << " of them from the journal";
  out << ".\n";
}

void print_ranking(const SearchResults &results, const Ranking &ranking,
                   std::ostream &out) {
  const Specification &specification = results.specification;
  const bool is_time = specification.cost.source == CostRule::Source::wall_time;
  std::vector<Heading> headings{{"rank"},   {is_time ? "seconds" : "cost"},
                                {"behind"}, {"runs"},
                                {"lowest"}, {"highest"}};
  for (const Parameter &parameter : specification.parameters)
    headings.push_back(
        {parameter.name, parameter.is_ordered ? Align::right : Align::left});
  const auto near = static_cast<std::size_t>(
      std::count_if(ranking.begin(), ranking.end(), is_near_best));
  const std::size_t rows = std::min(
      results.top.value_or(std::clamp(near, default_rows, max_default_rows)),
      ranking.size());

  std::vector<Row> table;
  for (std::size_t rank = 0; rank < rows; ++rank) {
    const RankedCombination &entry = ranking[rank];
    Row cells{(is_near_best(entry) ? "* " : "") + std::to_string(rank + 1),
              formatted("%g", entry.cost),
              rank > 0 && std::isfinite(entry.loss) ? percent(entry.loss) : "",
              std::to_string(entry.runs),
              formatted("%g", entry.lowest),
              formatted("%g", entry.highest)};
    for (const auto &[name, value] : results.values_of(entry.combination))
      cells.push_back(value);
    table.push_back(std::move(cells));
  }
  out << '\n';
  print_table(out, headings, std::move(table));
  out << "\n* Within " << formatted("%g", 100 * near_best)
      << "% of the best: " << near << " of " << ranking.size() << " measured."
      << (specification.cost.maximises ? " Higher is better." : "")
      << (rows < ranking.size() ? " --top lists more.\n" : "\n");
}

void print_shares(const SearchResults &results, std::ostream &out) {
  std::vector<std::string> shares;
  for (const auto &[attributes, share] : results.tuner.shares())
    if (share >= min_listed_share)
      shares.push_back(joined(results.names_of(attributes), " with ") + ' ' +
                       percent(share));
  if (!shares.empty())
    out << "Shares of the variation between corners: " << joined(shares, ", ")
        << ".\n";
}

void print_failures(const SearchResults &results, std::ostream &out) {
  const auto &failures = results.tuner.failures();
  if (failures.empty())
    return;
  out << '\n'
      << failures.size() << " failed; --retry-failed runs them again:\n";
  std::size_t left = results.top.value_or(listed_failures);
  for (const auto &[combination, cause] : failures) {
    if (left-- == 0) {
      out << "  ...\n";
      break;
    }
    out << "  " << printable(describe(results.values_of(combination))) << ": "
        << printable(cause) << '\n';
  }
}

} // namespace

void print_results(const SearchResults &results, std::ostream &out) {
  const Ranking ranking = results.tuner.ranking();
  print_summary(results, out);
  if (!ranking.empty())
    print_ranking(results, ranking, out);
  print_shares(results, out);
  print_failures(results, out);
  if (ranking.empty())
    return;
  const runtime::Point &best = results.space.point(ranking.front().combination);
  out << "\nTo run the best:\n"
      << shell_line(make_invocation(results.specification, best)) << '\n';
}

} // namespace apollo::tune
