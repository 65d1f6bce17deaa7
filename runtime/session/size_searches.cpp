#include "session/size_searches.hpp"

#include "session/folder.hpp"
#include "session/records.hpp"

#include <apollo/detail/routes.hpp>

namespace apollo::runtime {
namespace {

/// Empty if the factor has the attribute that only tells twins apart.
std::string factor_name(const Space &space, const Share &share) {
  std::string name;
  for (const std::size_t attribute : share.attributes) {
    const std::string &own = space.attributes()[attribute].name;
    if (own.empty())
      return "";
    name += (name.empty() ? "" : "*") + own;
  }
  return name;
}

} // namespace

Step SizeSearches::next(std::uint64_t size) {
  const SizeClass &sizes = class_of(size);
  if (sizes.winner)
    return {*sizes.winner, detail::Route::most_launches};
  return {sizes.search->ask().value_or(tunable.usual), 0};
}

void SizeSearches::record(std::uint64_t size, std::size_t alternative,
                          double seconds) {
  SizeClass &sizes = class_of(size);
  // Another thread or an inner call may have given the answer already.
  if (sizes.winner || sizes.search->ask() != alternative)
    return;
  // Sizes differ within a class, so it compares the cost of one item.
  sizes.search->tell(seconds / static_cast<double>(size));
  settle_if_finished(sizes, size);
}

void SizeSearches::withdraw(std::size_t alternative, std::uint64_t size) {
  if (SizeClass &sizes = class_of(size); !sizes.winner) {
    sizes.search->withdraw(alternative);
    settle_if_finished(sizes, size);
  }
}

NamedShares SizeSearches::shares(std::uint64_t size) {
  NamedShares named;
  if (const auto &search = class_of(size).search)
    for (const Share &share : search->shares())
      if (auto name = factor_name(how.space, share); !name.empty())
        named.emplace_back(std::move(name), share.share);
  return named;
}

SizeSearches::SizeClass &SizeSearches::class_of(std::uint64_t size) {
  SizeClass &sizes = classes[detail::size_class(size)];
  if (sizes.winner || sizes.search)
    return sizes;

  // Loaded for each class, because other ranks may have added to it.
  HistoryStore *store = history_store();
  const History history =
      store != nullptr ? store->load(tunable.key()) : History();
  const Problem problem = problem_of(tunable, size);
  const Record *known = history.find(problem);
  if (known == nullptr)
    known = history.predict_from_similar(problem);
  if (known != nullptr)
    sizes.winner = tunable.find(known->winner);
  if (!sizes.winner)
    sizes.search = std::make_unique<Search>(how.space, how.method);
  return sizes;
}

void SizeSearches::settle_if_finished(SizeClass &sizes,
                                      std::uint64_t size) const {
  if (sizes.search->ask())
    return;
  sizes.winner = sizes.search->winner().value_or(tunable.usual);
  HistoryStore *store = history_store();
  if (store == nullptr)
    return;

  Record record{
      problem_of(tunable, size), tunable.alternatives[*sizes.winner].name, {}};
  const Measurements &measured = sizes.search->evidence();
  for (const std::size_t i : measured.ranking(most_timings_per_record))
    record.timings.push_back({tunable.alternatives[i].name, measured.cost(i),
                              static_cast<std::uint32_t>(measured.samples(i))});
  store->remember(tunable.key(), std::move(record));
}

} // namespace apollo::runtime
