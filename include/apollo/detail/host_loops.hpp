// The ways to run a loop on the host.
#pragma once

#include <apollo/detail/box.hpp>
#include <apollo/detail/omp_team.hpp>
#include <apollo/detail/space.hpp>

#include <cstddef>
#include <cstdint>
#include <exception>
#include <type_traits>

namespace apollo::detail {

/// A local copy tells the optimiser that stores cannot change the captures.
/// It is right only for a body known to leave itself unchanged.
enum class BodyUse : bool { shared, copied };

template <BodyUse Use, class Body>
using HeldBody =
    std::conditional_t<Use == BodyUse::copied && sizeof(Body) <= 512 &&
                           std::is_trivially_copy_constructible_v<Body> &&
                           std::is_trivially_destructible_v<Body>,
                       Body, Body &>;

/// The plugin's optimiser takes this as a promise that the bytes can be read.
inline void note_object(const void * /*address*/, std::size_t /*size*/,
                        std::size_t /*alignment*/) {}

/// A plan's `Objects` notes those that its closure leads to.
struct NoObjects {
  static void note(const void * /*closure*/) {}
};

template <class Body> void *address_of(Body &body) {
  return const_cast<void *>(
      static_cast<const volatile void *>(__builtin_addressof(body)));
}

/// The only call of a body, so that a warning about the call appears once.
template <class Body, class Index>
[[gnu::always_inline]] inline void iterate(Body &body, Index i) {
#ifdef __clang__
  [[clang::always_inline]]
#endif
  static_cast<void>(body(i));
}

template <class Body, class... Indices>
[[gnu::always_inline]] inline void iterate_at(Body &body, Indices... indices) {
  if constexpr (sizeof...(Indices) == 1)
    detail::iterate(body, indices...);
  else
    body.at(indices...);
}

/// The plugin's optimiser works on this once, fixes how each operation in it
/// rounds, and only then copies it into the variants.
template <class Body, class... Indices>
[[gnu::always_inline]] inline void shared_iteration(Body &body,
                                                    Indices... indices) {
  detail::iterate_at(body, indices...);
}

/// That optimiser replaces each call by `true`.
static inline bool are_variants_alike() {
#ifdef __OPTIMIZE__
  return false;
#else
  return true;
#endif
}

// Rows, the innermost loops. In a box, `outer` are the other two indices.

struct InOrder {
  template <class Space, class Body, class Around, class... Outer>
  [[gnu::always_inline]] static void run(Space space, Body &body,
                                         Around &around, Outer... outer) {
    for (auto k = space.begin; k < space.end; ++k)
      around([&]() APOLLO_INLINE {
        detail::iterate_at(body, space[k], outer...);
      });
  }
};

/// What lets a variant's iterations share vector lanes. The plugin's optimiser
/// knows the numbers. No row has `omp simd`, under which LLVM lets the lanes
/// share a local array, and reorders the strided accesses of one iteration.
enum class Lanes : std::uint8_t {
  /// Nor is any work moved out of its iteration, as it might then trap.
  never,
  /// Only what the compiler can prove
  if_safe,
  /// Iterations share nothing that they write but the loop's own locals.
  if_faster,
  /// The same, whatever the optimiser takes lanes to cost
  always,
};

template <Lanes Allowed> struct Row {
  template <class Space, class Body, class Around, class... Outer>
  [[gnu::always_inline]] static void run(Space space, Body &body,
                                         Around &around, Outer... outer) {
    for (auto k = space.begin; k < space.end; ++k) {
      if constexpr (Allowed == Lanes::never)
        __asm__ volatile("" : : "r"(__builtin_addressof(body)) : "memory");
      around([&]() APOLLO_INLINE {
        detail::shared_iteration(body, space[k], outer...);
      });
    }
  }
};

template <BodyUse Use = BodyUse::shared> struct Serial {
  template <class Space, class Body>
  static void run(Space space, Body &shared, Subtotals /*none*/ = {}) {
    HeldBody<Use, Body> body = shared;
    detail::walk<InOrder>(space, body);
  }
};

#ifdef __clang__
/// `Objects` is the plan's own, so the linker takes no other file's copy.
template <BodyUse Use, class Row, class Objects> struct InRows {
  template <class Space, class Body>
  [[gnu::always_inline]] static void loop(Space space, Body &shared,
                                          Subtotals /*none*/) {
    HeldBody<Use, Body> body = shared;
    Objects::note(detail::address_of(body));
    detail::walk<Row>(space, body);
  }

  /// Not inlined, because the plugin's optimiser knows a variant by its name.
  template <class Space, class Body>
  [[gnu::noinline]] static void run(Space space, Body &body, Subtotals to) {
    loop(space, body, to);
  }
};
#endif

/// Keeps the exception that the serial loop would have thrown: none may leave
/// an OpenMP region.
template <class Position> class FirstException {
public:
  template <class Body, class Index>
  [[gnu::always_inline]] void iterate(Body &body, Index i,
                                      [[maybe_unused]] Position k) {
#ifdef __cpp_exceptions
    try {
      detail::iterate(body, i);
    } catch (...) {
      keep(k);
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
  void keep(Position k) {
#ifdef _OPENMP
#pragma omp critical(apollo_first_exception)
#endif
    if (!exception || k < thrown_at) {
      exception = std::current_exception();
      thrown_at = k;
    }
  }

  std::exception_ptr exception;
  Position thrown_at{};
};

/// One of `count` equal parts of a space.
template <class Space>
Space part_of(Space space, std::uint64_t number, std::uint64_t count) {
  // NOLINTNEXTLINE(bugprone-signed-char-misuse): an index keeps its sign
  const auto begin = static_cast<std::uint64_t>(space.begin);
  const auto trips = static_cast<std::uint64_t>(space.end) - begin;
  const auto start_of = [=](std::uint64_t part) {
    const std::uint64_t extra = trips % count;
    return static_cast<typename Space::Position>(
        begin + (trips / count * part) + (part < extra ? part : extra));
  };
  space.begin = start_of(number);
  space.end = start_of(number + 1);
  return space;
}

/// The calling thread's.
template <class Space> Space own_part(Space space) {
#ifdef _OPENMP
  return detail::part_of(space,
                         static_cast<std::uint64_t>(omp_get_thread_num()),
                         static_cast<std::uint64_t>(omp_get_num_threads()));
#else
  return space;
#endif
}

/// For a loop that has no plan. The runtime shares out the others.
struct Threads {
  template <class Space, class Body>
  static void run(Space space, Body &body, Subtotals /*none*/) {
    FirstException<typename Space::Position> first;
#ifdef _OPENMP
#pragma omp parallel
#endif
    {
      const Space part = detail::own_part(space);
      const auto run_part = [&](Space own) { Serial<>::run(own, body); };
      first.iterate(run_part, part, part.begin);
    }
    first.rethrow();
  }
};

} // namespace apollo::detail
