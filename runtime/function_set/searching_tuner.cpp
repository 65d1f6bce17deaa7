#include "function_set/set_tuner.hpp"

#include "session/features.hpp"
#include "session/folder.hpp"
#include "session/records.hpp"
#include "store/history_file.hpp"

#include <apollo/detail/routes.hpp>

#include <algorithm>
#include <map>
#include <mutex>

namespace apollo::runtime {
namespace {

class SearchingTuner final : public SetTuner {
public:
  SearchingTuner(Tunable what, Space space, SearchMethod method)
      : tunable(std::move(what)), space(std::move(space)), method(method),
        key{tunable.subject.kernel, tunable.subject.body_hash} {}

  Pick pick(std::uint64_t size) override {
    const std::lock_guard lock(mutex);
    const SizeSearch &sizes = class_of(size);
    if (sizes.winner)
      return {{*sizes.winner, detail::Route::most_launches}};
    return {{sizes.search->ask().value_or(tunable.usual), 0}};
  }

  void record(const Pick &pick, std::uint64_t size, double seconds) override {
    {
      const std::lock_guard lock(mutex);
      SizeSearch &sizes = class_of(size);
      // Another thread or an inner call may have given the answer already.
      if (!sizes.winner && sizes.search->ask() == pick.alternative) {
        // Sizes differ within a class, so it compares the cost of one item.
        sizes.search->tell(seconds / static_cast<double>(size));
        settle_if_finished(sizes, size);
      }
    }
    if (keeps_samples()) {
      FeatureViews features;
      read_features(features);
      keep_sample(tunable, pick.alternative, {size}, seconds, 1, features);
    }
  }

  void withdraw(std::size_t alternative, std::uint64_t size) override {
    const std::lock_guard lock(mutex);
    if (SizeSearch &sizes = class_of(size); !sizes.winner) {
      sizes.search->withdraw(alternative);
      settle_if_finished(sizes, size);
    }
  }

  std::optional<std::size_t> winner(std::uint64_t size) override {
    const std::lock_guard lock(mutex);
    return class_of(size).winner;
  }

  NamedShares shares(std::uint64_t size) override {
    const std::lock_guard lock(mutex);
    NamedShares named;
    if (const auto &search = class_of(size).search)
      for (const Share &share : search->shares())
        if (auto name = factor_name(share); !name.empty())
          named.emplace_back(std::move(name), share.share);
    return named;
  }

private:
  struct SizeSearch {
    std::unique_ptr<Search> search; ///< Null if the history knew the winner.
    std::optional<std::size_t> winner;
  };

  SizeSearch &class_of(std::uint64_t size) {
    SizeSearch &sizes = classes[detail::size_class(size)];
    if (sizes.winner || sizes.search)
      return sizes;
    // Loaded for each class, because other ranks may have added to it.
    HistoryStore *store = history_store();
    const History history = store != nullptr ? store->load(key) : History();
    const Problem problem = problem_of(tunable, size);
    const Record *known = history.find(problem);
    if (known == nullptr)
      known = history.predict_from_similar(problem);
    if (known != nullptr)
      sizes.winner = tunable.find(known->winner);
    if (!sizes.winner)
      sizes.search = std::make_unique<Search>(space, method);
    return sizes;
  }

  void settle_if_finished(SizeSearch &sizes, std::uint64_t size) const {
    if (sizes.search->ask())
      return;
    sizes.winner = sizes.search->winner().value_or(tunable.usual);
    HistoryStore *store = history_store();
    if (store == nullptr)
      return;

    Record record{problem_of(tunable, size),
                  tunable.alternatives[*sizes.winner].name,
                  {}};
    const Measurements &measured = sizes.search->evidence();
    for (const std::size_t i : measured.ranking(most_timings_per_record))
      record.timings.push_back(
          {tunable.alternatives[i].name, measured.cost(i),
           static_cast<std::uint32_t>(measured.samples(i))});
    store->remember(key, std::move(record));
  }

  /// Empty if the factor has the attribute that only tells twins apart.
  std::string factor_name(const Share &share) const {
    std::string name;
    for (const std::size_t attribute : share.attributes) {
      const std::string &own = space.attributes()[attribute].name;
      if (own.empty())
        return "";
      name += (name.empty() ? "" : "*") + own;
    }
    return name;
  }

  const Tunable tunable;
  const Space space;
  const SearchMethod method;
  const SubjectKey key;
  std::mutex mutex;
  std::map<unsigned, SizeSearch> classes;
};

} // namespace

std::unique_ptr<SetTuner> make_searching_tuner(Tunable tunable, Space space,
                                               SearchMethod method) {
  return std::make_unique<SearchingTuner>(std::move(tunable), std::move(space),
                                          method);
}

} // namespace apollo::runtime
