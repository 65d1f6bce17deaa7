// What <apollo/function_set.hpp> calls.
#include "function_set/running_set.hpp"
#include "store/text.hpp"
#include "support/untrapped.hpp"

#include <algorithm>
#include <stdexcept>

namespace apollo::detail {
inline namespace APOLLO_INTERFACE {

class SetState {
public:
  explicit SetState(runtime::SetDefinition definition)
      : definition(std::move(definition)) {}

  void add(const std::string &name, runtime::Catalogue::Attributes attributes) {
    if (has_started)
      misuse("is in use, so it is too late to add " + runtime::excerpt(name));
    definition.catalogue.add(name, std::move(attributes));
  }

  runtime::RunningSet &running() {
    if (!has_started.load(std::memory_order_acquire))
      start();
    return *set;
  }

  const std::string &name_of(std::size_t alternative) const {
    return definition.catalogue.names()[alternative];
  }

private:
  void start() {
    const std::lock_guard lock(mutex);
    if (definition.catalogue.names().empty())
      misuse("has no alternative");
    if (!set)
      set = std::make_unique<runtime::RunningSet>(definition);
    has_started = true;
  }

  [[noreturn]] void misuse(const std::string &what) const {
    throw std::logic_error("apollo: the function set " +
                           runtime::excerpt(definition.name) + " " + what);
  }

  runtime::SetDefinition definition;
  std::mutex mutex;
  std::unique_ptr<runtime::RunningSet> set;
  std::atomic<bool> has_started{false};
};

SetState *create_set(const char *name, TuningMethod method,
                     const char *version) {
  runtime::check_name("a function set", name);
  return new SetState({name, method, version, {}});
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
  const auto winner =
      set.running().tuner().winner(std::max<std::uint64_t>(size, 1));
  return winner ? set.name_of(*winner).c_str() : nullptr;
}

void visit_shares(SetState &set, std::uint64_t size, ShareVisitor visit,
                  void *context) {
  const runtime::Untrapped untrapped;
  for (const auto &[factor, share] :
       set.running().tuner().shares(std::max<std::uint64_t>(size, 1)))
    visit(context, factor.c_str(), share);
}

} // namespace APOLLO_INTERFACE
} // namespace apollo::detail
