// The ways to run a loop on the host.
#pragma once

#include <exception>
#include <type_traits>

namespace apollo::detail {

/// One kernel. A body used with two policies or index types is two kernels.
template <class PolicyType, class IndexType, class BodyType> struct Loop {
  using Policy = PolicyType;
  using Index = IndexType;
  using Body = BodyType;
};

/// A local copy tells the optimiser that stores cannot change the captures.
/// It is right only for a body known to leave itself unchanged.
enum class BodyUse : bool { shared, copied };

template <BodyUse Use, class Body>
using HeldBody =
    std::conditional_t<Use == BodyUse::copied && sizeof(Body) <= 512 &&
                           std::is_trivially_copy_constructible_v<Body> &&
                           std::is_trivially_destructible_v<Body>,
                       Body, Body &>;

/// The only call of a body, so that a warning about the call appears once.
template <class Body, class Index>
[[gnu::always_inline]] inline void iterate(Body &body, Index i) {
#ifdef __clang__
  [[clang::always_inline]]
#endif
  static_cast<void>(body(i));
}

template <BodyUse Use, class Index, class Body>
void run_serial(Index begin, Index end, Body &shared) {
  HeldBody<Use, Body> body = shared;
  for (Index i = begin; i < end; ++i)
    detail::iterate(body, i);
}

#ifdef __clang__
#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Wpass-failed"
/// Only for a body without local arrays, which the lanes would share.
/// Not inlined, because the pragma above would not follow it into the caller.
template <BodyUse Use, class Index, class Body>
[[gnu::noinline]] void run_simd(Index begin, Index end, Body &shared) {
  HeldBody<Use, Body> body = shared;
#ifdef _OPENMP
#pragma omp simd
#endif
  for (Index i = begin; i < end; ++i)
    detail::iterate(body, i);
}
#pragma clang diagnostic pop
#endif

/// Keeps the exception that the serial loop would have thrown: none may leave
/// an OpenMP region.
template <class Index> class FirstException {
public:
  template <class Body>
  [[gnu::always_inline]] void iterate(Body &body, Index i) {
#ifdef __cpp_exceptions
    try {
      detail::iterate(body, i);
    } catch (...) {
      keep(i);
    }
#else
    detail::iterate(body, i);
#endif
  }

  void rethrow() const {
    if (exception)
      std::rethrow_exception(exception);
  }

private:
  void keep(Index i) {
#ifdef _OPENMP
#pragma omp critical(apollo_first_exception)
#endif
    if (!exception || i < thrown_at) {
      exception = std::current_exception();
      thrown_at = i;
    }
  }

  std::exception_ptr exception;
  Index thrown_at{};
};

template <BodyUse Use, class Index, class Body>
void run_threads(Index begin, Index end, Body &shared) {
  FirstException<Index> first;
#ifdef _OPENMP
#pragma omp parallel
#endif
  {
    HeldBody<Use, Body> body = shared;
#ifdef _OPENMP
#pragma omp for schedule(static) nowait
#endif
    for (Index i = begin; i < end; ++i)
      first.iterate(body, i);
  }
  first.rethrow();
}

} // namespace apollo::detail
