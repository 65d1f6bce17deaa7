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

struct InOrder {
  template <class Space, class Body>
  [[gnu::always_inline]] static void run(Space space, Body &body) {
    for (auto k = space.begin; k < space.end; ++k)
      detail::iterate(body, space[k]);
  }
};

// The plugin's optimiser knows the next three by name. To any other they are
// InOrder. None has `omp simd`, under which LLVM lets the lanes share a local
// array, and reorders the strided accesses of one iteration.

/// The body's helpers are inlined, and its short loops unrolled.
struct Flattened {
  template <class Space, class Body>
  [[gnu::always_inline]] static void run(Space space, Body &body) {
    for (auto k = space.begin; k < space.end; ++k)
      detail::iterate(body, space[k]);
  }
};

/// Also, iterations share nothing that they write but the loop's own locals.
struct InLanesIfFaster {
  template <class Space, class Body>
  [[gnu::always_inline]] static void run(Space space, Body &body) {
    for (auto k = space.begin; k < space.end; ++k)
      detail::iterate(body, space[k]);
  }
};

/// The same, whatever the optimiser takes lanes to cost.
struct InLanes {
  template <class Space, class Body>
  [[gnu::always_inline]] static void run(Space space, Body &body) {
    for (auto k = space.begin; k < space.end; ++k)
      detail::iterate(body, space[k]);
  }
};

template <BodyUse Use = BodyUse::shared, class Objects = NoObjects>
struct Serial {
  template <class Space, class Body>
  [[gnu::always_inline]] static void loop(Space space, Body &shared) {
    HeldBody<Use, Body> body = shared;
    Objects::note(detail::address_of(body));
    detail::walk<InOrder>(space, body);
  }

  template <class Space, class Body> static void run(Space space, Body &body) {
    loop(space, body);
  }
};

#ifdef __clang__
#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Wpass-failed"
template <BodyUse Use, class Row = InLanes, class Objects = NoObjects>
struct Simd {
  template <class Space, class Body>
  [[gnu::always_inline]] static void loop(Space space, Body &shared) {
    HeldBody<Use, Body> body = shared;
    Objects::note(detail::address_of(body));
    detail::walk<Row>(space, body);
  }

  /// Not inlined, because the pragma above would not follow it into the caller.
  template <class Space, class Body>
  [[gnu::noinline]] static void run(Space space, Body &body) {
    loop(space, body);
  }
};
#pragma clang diagnostic pop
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

/// What a thread must fetch from the caller, in as few cache lines as can be:
/// each adds to the cost of a fork.
template <class Space, class Held> struct alignas(64) Forked {
  Space space;
  Held body;
  FirstException<typename Space::Position> first;
};

template <BodyUse Use = BodyUse::shared> struct Threads {
  template <class Space, class Body>
  static void run(Space space, Body &shared) {
    Forked<Space, HeldBody<Use, Body>> loop{space, shared, {}};
#ifdef _OPENMP
#pragma omp parallel
#endif
    {
      const Space part = detail::own_part(loop.space);
      HeldBody<Use, Body> body = loop.body;
      if constexpr (is_boxed<Body>) {
        const auto run_rows = [&](Space cells) { Serial<>::loop(cells, body); };
        loop.first.iterate(run_rows, part, part.begin);
      } else {
        for (auto k = part.begin; k < part.end; ++k)
          loop.first.iterate(body, part[k], k);
      }
    }
    loop.first.rethrow();
  }
};

} // namespace apollo::detail
