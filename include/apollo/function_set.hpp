// Tunes among the application's own implementations of one function. Needs no
// plugin; link with -lapollo.
//
//   apollo::FunctionSet<void(std::vector<int> &)> sort("sort");
//   sort.add("quick", quick_sort);
//   sort.add("radix-8", radix_sort<8>, {{"bits", 8}});
//   sort.call(keys.size(), keys);
#pragma once

#include <apollo/detail/interface.hpp>

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <exception>
#include <functional>
#include <memory>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

namespace apollo {

enum class TuningMethod : std::uint8_t {
  online,
  brute_force,
  by_attribute,
  factorial
};

namespace detail {
inline namespace APOLLO_INTERFACE {

class SetState;

struct AttributeView {
  const char *name;
  const char *text; ///< Null for a number.
  double number;
};

/// One call.
struct SetCall {
  std::size_t alternative;
  std::uint64_t size;
  /// Unless it is null, the call is timed and end_set_call() takes this back.
  void *measurement;
};

using ShareVisitor = void (*)(void *context, const char *factor, double share);

APOLLO_EXPORT SetState *create_set(const char *name, TuningMethod method,
                                   const char *version);
APOLLO_EXPORT void destroy_set(SetState *set) noexcept;
APOLLO_EXPORT void add_to_set(SetState &set, const char *name,
                              bool has_function,
                              const AttributeView *attributes,
                              std::size_t count);
APOLLO_EXPORT SetCall begin_set_call(SetState &set, std::uint64_t size);
APOLLO_EXPORT void end_set_call(SetState &set, const SetCall &call,
                                bool has_returned, double seconds) noexcept;
/// Null if there is none yet.
APOLLO_EXPORT const char *winner_of_set(SetState &set, std::uint64_t size);
APOLLO_EXPORT void visit_shares(SetState &set, std::uint64_t size,
                                ShareVisitor visit, void *context);

} // namespace APOLLO_INTERFACE

/// Times its own life, and notes whether an exception ends it.
class SetTimer {
public:
  SetTimer(SetState &set, const SetCall &call, double (*clock)())
      : set(set), call(call), clock(clock), start(clock()) {}
  SetTimer(const SetTimer &) = delete;
  SetTimer &operator=(const SetTimer &) = delete;
  ~SetTimer() {
    const double seconds = clock() - start;
    end_set_call(set, call, std::uncaught_exceptions() == exceptions, seconds);
  }

private:
  SetState &set;
  SetCall call;
  double (*clock)();
  int exceptions = std::uncaught_exceptions();
  double start;
};

inline double steady_seconds() {
  using Clock = std::chrono::steady_clock;
  // A double would not hold nanoseconds since the machine started.
  static const Clock::time_point origin = Clock::now();
  return std::chrono::duration<double>(Clock::now() - origin).count();
}

} // namespace detail

/// A property of an alternative. Numbers are taken to be ordered, so that
/// neighbours behave alike, and texts are not.
class FunctionAttribute {
public:
  template <class Number,
            std::enable_if_t<std::is_arithmetic_v<Number>, int> = 0>
  FunctionAttribute(std::string name, Number value)
      : name(std::move(name)), number(static_cast<double>(value)) {}
  FunctionAttribute(std::string name, std::string value)
      : name(std::move(name)), text(std::move(value)), is_text(true) {}

private:
  template <class> friend class FunctionSet;

  std::string name;
  std::string text;
  double number = 0;
  bool is_text = false;
};

struct FactorShare {
  std::string factor; ///< An attribute, or `a*b` for an interaction.
  double share;       ///< Of the variation between costs, from 0 to 1.
};

template <class Signature> class FunctionSet;

/// Set it up in one thread. After that, any thread may use its const members.
template <class Result, class... Arguments>
class FunctionSet<Result(Arguments...)> {
public:
  /// Models and history know the set by its name. They are not used once its
  /// `version`, or the alternatives' names or attributes, have changed.
  explicit FunctionSet(const std::string &name,
                       TuningMethod method = TuningMethod::online,
                       const std::string &version = "")
      : state(detail::create_set(name.c_str(), method, version.c_str()),
              detail::destroy_set) {}

  /// The first one added is the default. Throws std::invalid_argument for a bad
  /// name, function or attribute, and std::logic_error once the set is in use.
  void add(const std::string &name,
           std::function<Result(Arguments...)> function,
           const std::vector<FunctionAttribute> &attributes = {}) {
    std::vector<detail::AttributeView> views;
    views.reserve(attributes.size());
    for (const FunctionAttribute &attribute : attributes)
      views.push_back({attribute.name.c_str(),
                       attribute.is_text ? attribute.text.c_str() : nullptr,
                       attribute.number});
    // Nothing may throw once the runtime has taken it.
    functions.resize(added + 1);
    detail::add_to_set(*state, name.c_str(), static_cast<bool>(function),
                       views.data(), views.size());
    functions[added++].swap(function);
  }

  /// Measures calls by this clock, such as MPI_Wtime, which must not throw.
  void set_clock(double (*seconds)()) {
    clock = seconds != nullptr ? seconds : detail::steady_seconds;
  }

  /// Runs exactly one alternative, once. `size` is that of the problem: each
  /// size class is tuned by itself. Throws std::logic_error if there is none.
  Result call(std::uint64_t size, Arguments... arguments) const {
    const detail::SetCall chosen = detail::begin_set_call(*state, size);
    const auto &function = functions[chosen.alternative];
    if (chosen.measurement == nullptr)
      return function(std::forward<Arguments>(arguments)...);
    const detail::SetTimer timer(*state, chosen, clock);
    return function(std::forward<Arguments>(arguments)...);
  }

  /// For problems that have one size.
  Result operator()(Arguments... arguments) const {
    return call(1, std::forward<Arguments>(arguments)...);
  }

  /// The result of this size's search, or the online method's current leader.
  /// Empty until there is one.
  std::string winner(std::uint64_t size = 1) const {
    const char *name = detail::winner_of_set(*state, size);
    return name != nullptr ? name : "";
  }

  /// Largest first. Empty unless a factorial search of this size has measured
  /// its corners in this run.
  std::vector<FactorShare> shares(std::uint64_t size = 1) const {
    std::vector<FactorShare> result;
    const auto append = [](void *list, const char *factor, double share) {
      static_cast<std::vector<FactorShare> *>(list)->push_back({factor, share});
    };
    detail::visit_shares(*state, size, append, &result);
    return result;
  }

private:
  std::unique_ptr<detail::SetState, void (*)(detail::SetState *)> state;
  std::deque<std::function<Result(Arguments...)>> functions;
  std::size_t added = 0;
  double (*clock)() = detail::steady_seconds;
};

} // namespace apollo
