#include "tuning/search/effects.hpp"

#include <algorithm>
#include <numeric>
#include <tuple>
#include <utility>

namespace apollo::runtime {
namespace {

using Column = std::vector<double>;
using Term = std::vector<std::size_t>;

constexpr double rounding = 1e-9;

/// Each factor is the product of some basic ones, given as bits. Products of an
/// odd number come first: they keep factors apart from pairs of factors.
std::vector<std::size_t> generators(std::size_t runs) {
  std::vector<std::size_t> products(runs - 1);
  std::iota(products.begin(), products.end(), 1);
  const auto rank = [](std::size_t bits) {
    const int count = __builtin_popcountl(bits);
    return std::tuple(count % 2 == 0, count, bits);
  };
  std::sort(products.begin(), products.end(),
            [&](auto one, auto other) { return rank(one) < rank(other); });
  return products;
}

/// Single factors first, then pairs, and so on.
std::vector<Term> list_terms(std::size_t factors, bool with_interactions) {
  std::vector<Term> terms;
  terms.reserve(factors);
  for (std::size_t factor = 0; factor < factors; ++factor)
    terms.push_back({factor});
  for (std::size_t i = 0; with_interactions && i < terms.size(); ++i)
    for (std::size_t factor = terms[i].back() + 1; factor < factors; ++factor) {
      Term longer = terms[i];
      longer.push_back(factor);
      terms.push_back(std::move(longer));
    }
  return terms;
}

double dot(const Column &one, const Column &other) {
  return std::inner_product(one.begin(), one.end(), other.begin(), 0.0);
}

Column unexplained(Column column, const std::vector<Column> &orthogonal) {
  for (const Column &earlier : orthogonal) {
    const double slope = dot(column, earlier) / dot(earlier, earlier);
    for (std::size_t i = 0; i < column.size(); ++i)
      column[i] -= slope * earlier[i];
  }
  return column;
}

} // namespace

std::vector<Levels> corner_design(std::size_t factors, std::size_t most_runs) {
  std::size_t runs = 1;
  for (std::size_t basic = 0;
       basic < factors && (2 * runs <= most_runs || runs <= factors); ++basic)
    runs *= 2;

  const auto products = generators(runs);
  std::vector<Levels> design(runs, Levels(factors));
  for (std::size_t run = 0; run < runs; ++run)
    for (std::size_t factor = 0; factor < factors; ++factor)
      design[run][factor] = __builtin_parityl(run & products[factor]) ? 1 : -1;
  return design;
}

std::vector<Share> shares_of_variation(const std::vector<Levels> &runs,
                                       const std::vector<double> &costs,
                                       bool with_interactions) {
  if (runs.empty())
    return {};
  std::vector<Column> fitted{Column(runs.size(), 1)};
  const Column variation = unexplained(costs, fitted);
  const double total = dot(variation, variation);
  const bool varies = total > rounding * rounding * dot(costs, costs);

  std::vector<Share> shares;
  for (Term &term : list_terms(runs.front().size(), with_interactions)) {
    Column column(runs.size(), 1);
    for (std::size_t run = 0; run < runs.size(); ++run)
      for (const std::size_t factor : term)
        column[run] *= runs[run][factor];
    column = unexplained(std::move(column), fitted);
    const double length = dot(column, column);
    if (length < rounding)
      continue;
    const double effect = dot(column, variation);
    shares.push_back(
        {std::move(term), varies ? effect * effect / length / total : 0});
    fitted.push_back(std::move(column));
  }
  std::sort(shares.begin(), shares.end(),
            [](const Share &one, const Share &other) {
              return std::tie(other.share, one.attributes) <
                     std::tie(one.share, other.attributes);
            });
  return shares;
}

} // namespace apollo::runtime
