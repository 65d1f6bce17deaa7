// Application features: named facts about the run, such as the time step.
#pragma once

#include <apollo/detail/interface.hpp>

#include <limits>
#include <type_traits>

namespace apollo {
namespace detail {
inline namespace APOLLO_INTERFACE {

enum class FeatureScope : bool { process, thread };

/// Takes the text unless it is null. Weak, because a program built without the
/// plugin need not link the runtime.
[[gnu::weak]] APOLLO_EXPORT void store_feature(FeatureScope scope,
                                               const char *name, double number,
                                               const char *text);

} // namespace APOLLO_INTERFACE

template <class Value>
void set_feature_in(FeatureScope scope, const char *name, const Value &value) {
  auto *const store = &store_feature;
  if (store == nullptr)
    return;
  constexpr double no_number = std::numeric_limits<double>::quiet_NaN();
  if constexpr (std::is_convertible_v<const Value &, const char *>)
    store(scope, name, no_number, value);
  else if constexpr (std::is_constructible_v<double, const Value &> ||
                     std::is_enum_v<Value>)
    store(scope, name, static_cast<double>(value), nullptr);
  else
    store(scope, name, no_number, value.c_str());
}

} // namespace detail

/// Sets a feature for the whole process, to a number, an enumerator, a C string
/// or a std::string. Name and text are copied.
template <class Value> void set_feature(const char *name, const Value &value) {
  detail::set_feature_in(detail::FeatureScope::process, name, value);
}

/// Sets it for the calling thread's launches, in place of the process's value.
template <class Value>
void set_thread_feature(const char *name, const Value &value) {
  detail::set_feature_in(detail::FeatureScope::thread, name, value);
}

/// Makes the feature missing again.
inline void unset_feature(const char *name) { set_feature(name, nullptr); }

/// Lets the calling thread see the process's value again.
inline void unset_thread_feature(const char *name) {
  set_thread_feature(name, nullptr);
}

} // namespace apollo
