// What <apollo/function_set.hpp> calls.
#include "function_set/catalogue.hpp"
#include "function_set/running_set.hpp"
#include "store/text.hpp"
#include "support/untrapped.hpp"

#include <algorithm>
#include <stdexcept>

namespace apollo::detail {
inline namespace APOLLO_INTERFACE {

class SetState {
public:
  explicit SetState(runtime::Catalogue catalogue)
      : catalogue(std::move(catalogue)) {}

  void add(const std::string &name, runtime::Catalogue::Attributes attributes) {
    if (has_started)
      misuse("is in use, so it is too late to add " + runtime::excerpt(name));
    catalogue.add(name, std::move(attributes));
  }

  runtime::RunningSet &running() {
    if (!has_started.load(std::memory_order_acquire))
      start();
    return *set;
  }

private:
  void start() {
    const std::lock_guard lock(mutex);
    if (catalogue.empty())
      misuse("has no alternative");
    if (!set)
      set = std::make_unique<runtime::RunningSet>(catalogue.tunable());
    has_started = true;
  }

  [[noreturn]] void misuse(const std::string &what) const {
    throw std::logic_error("apollo: the function set " +
                           runtime::excerpt(catalogue.set_name) + " " + what);
  }

  runtime::Catalogue catalogue;
  std::mutex mutex;
  std::unique_ptr<runtime::RunningSet> set;
  std::atomic<bool> has_started{false};
};

SetState *create_set(const char *name, TuningMethod method,
                     const char *version) {
  return new SetState({name, method, version});
}

void destroy_set(SetState *set) noexcept { delete set; }

void add_to_set(SetState &set, const char *name, bool has_function,
                const AttributeView *attributes, std::size_t count) {
  const std::string alternative(name);
  if (!has_function)
    throw std::invalid_argument("apollo: the alternative " +
                                runtime::excerpt(alternative) +
                                " has no function");
  runtime::Catalogue::Attributes values;
  for (std::size_t i = 0; i < count; ++i) {
    const auto &[attribute, text, number] = attributes[i];
    using Value = runtime::FeatureValue;
    if (!values
             .emplace(attribute, text != nullptr ? Value(text) : Value(number))
             .second)
      throw std::invalid_argument("apollo: " + runtime::excerpt(alternative) +
                                  " has two attributes called " +
                                  runtime::excerpt(attribute));
  }
  set.add(alternative, std::move(values));
}

SetCall begin_set_call(SetState &set, std::uint64_t size) {
  const runtime::Untrapped untrapped;
  return set.running().begin(std::max<std::uint64_t>(size, 1));
}

void end_set_call(SetState &set, const SetCall &call, bool has_returned,
                  double seconds) noexcept {
  const runtime::Untrapped untrapped;
  set.running().end(call, has_returned, seconds);
}

const char *winner_of_set(SetState &set, std::uint64_t size) {
  const runtime::Untrapped untrapped;
  runtime::Selector &selector = set.running().selector;
  const auto winner = selector.winner(std::max<std::uint64_t>(size, 1));
  return winner ? selector.tunable().alternatives[*winner].name.c_str()
                : nullptr;
}

void visit_shares(SetState &set, std::uint64_t size, ShareVisitor visit,
                  void *context) {
  const runtime::Untrapped untrapped;
  for (const auto &[factor, share] :
       set.running().selector.shares(std::max<std::uint64_t>(size, 1)))
    visit(context, factor.c_str(), share);
}

} // namespace APOLLO_INTERFACE
} // namespace apollo::detail
