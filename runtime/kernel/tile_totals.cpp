// The totals of tiles for the usual reductions, so that each file need not
// compile them for every width of vectors.
#include <apollo/detail/tile.hpp>

namespace apollo::detail {
namespace {

#ifdef __x86_64__
template <class Op>
[[gnu::target("avx2")]] auto total_in_avx2(const typename Op::Value *terms,
                                           std::size_t count) {
  return total_in_lanes<Op>(terms, count);
}
#endif

} // namespace

inline namespace APOLLO_INTERFACE {

template <class Op>
typename Op::Value usual_total_of_tile(const typename Op::Value *terms,
                                       std::size_t count) noexcept {
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx2"))
    return total_in_avx2<Op>(terms, count);
#endif
  return total_in_lanes<Op>(terms, count);
}

// NOLINTBEGIN(bugprone-macro-parentheses)
#define APOLLO_TOTAL(T, ...)                                                   \
  template __attribute__((visibility("default"))) T                            \
  usual_total_of_tile<__VA_ARGS__>(const T *, std::size_t) noexcept;
#define APOLLO_TOTALS(T)                                                       \
  APOLLO_TOTAL(T, Sum<T>)                                                      \
  APOLLO_TOTAL(T, Extreme<T, true>)                                            \
  APOLLO_TOTAL(T, Extreme<T, false>)                                           \
  APOLLO_TOTAL(T, ExtremeOrNaN<T, true>)                                       \
  APOLLO_TOTAL(T, ExtremeOrNaN<T, false>)
// NOLINTEND(bugprone-macro-parentheses)
APOLLO_TOTALS(float)
APOLLO_TOTALS(double)

} // namespace APOLLO_INTERFACE
} // namespace apollo::detail
