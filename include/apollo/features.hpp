// Application features: named facts about the run, such as the time step.
#pragma once

#include <apollo/detail/interface.hpp>

#include <type_traits>

namespace apollo {
namespace detail {
inline namespace APOLLO_INTERFACE {

// Weak, because a program built without the plugin does not link the runtime.
[[gnu::weak]] APOLLO_EXPORT void store_number(const char *name, double value);
[[gnu::weak]] APOLLO_EXPORT void store_text(const char *name,
                                            const char *value);

} // namespace APOLLO_INTERFACE
} // namespace detail

/// Sets a feature for the whole process. The name is copied.
inline void set_feature(const char *name, double value) {
  if (auto *store = &detail::store_number)
    store(name, value);
}

/// Sets a feature for the whole process. Both strings are copied.
inline void set_feature(const char *name, const char *value) {
  if (auto *store = &detail::store_text)
    store(name, value);
}

/// Without this overload, a literal 0 would be ambiguous.
template <class Integer, std::enable_if_t<std::is_integral_v<Integer>, int> = 0>
void set_feature(const char *name, Integer value) {
  set_feature(name, static_cast<double>(value));
}

} // namespace apollo
