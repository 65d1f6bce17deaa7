// Hands the loop of an OpenMP directive to its plan. The compiler includes this
// after the user's text, so it must declare no global name that is not
// reserved.
#pragma once

// First, as the others need it.
#include <apollo/detail/cxx14.hpp>

#include <apollo/detail/firstprivate_loops.hpp>
#include <apollo/detail/guarantees.hpp>
#include <apollo/detail/openmp/array_reductions.hpp>
#include <apollo/detail/openmp/loops.hpp>
#include <apollo/detail/openmp/variables.hpp>
#include <apollo/detail/planned.hpp>
#include <apollo/openmp.hpp>

#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <utility>

namespace apollo::detail {

template <> inline constexpr bool may_offload<omp::AnySchedule> = true;
template <> inline constexpr bool may_offload<omp::ChunkedSchedule> = true;
template <> inline constexpr bool copies_body<omp::AnySchedule> = true;
template <> inline constexpr bool copies_body<omp::ChunkedSchedule> = true;

namespace openmp {

template <class... Types> struct List {};

/// A kernel's body: the loop's own, as a function of a position in each loop.
/// The compiler knows this name.
template <class Lambda, class Axes, class Variables> struct Iteration;

template <class Lambda, class... Axes, class... Variables>
struct Iteration<Lambda, List<Axes...>, List<Variables...>> : Axes...,
                                                              Variables... {
  template <class... Clauses>
  [[gnu::always_inline]] Iteration(const Lambda &body, const Axes &...axes,
                                   const Clauses &...clauses)
      : Axes(axes)..., Variables(clauses)..., body(body) {}

  // A box gives the innermost position first.
  template <class P> [[gnu::always_inline]] void operator()(P x) {
    in_block(static_cast<std::int64_t>(x), x);
  }
  template <class P>
  [[gnu::always_inline]] void in_block(std::int64_t first, P x) {
    run<P>(x, Variables::begin(first)...);
  }
  template <class P> [[gnu::always_inline]] void operator()(P x, P y) {
    run<P>(y, x, Variables::begin(0)...);
  }
  template <class P> [[gnu::always_inline]] void operator()(P x, P y, P z) {
    run<P>(z, y, x, Variables::begin(0)...);
  }

  template <class P, class /*Axis*/> using Position = P;

  template <class P, class... Locals>
  [[gnu::always_inline]] void run(Position<P, Axes>... positions,
                                  Locals &&...locals) {
    [[clang::always_inline]] body({}, Axes::at(positions)..., locals.value...);
    [[maybe_unused]] const bool is_last = ((positions == Axes::end - 1) && ...);
    (Variables::end(locals, is_last), ...);
  }

  Lambda body;
};

// All of this is inlined early, or each layer would be optimised by itself.

template <int Rank, class Body, class... Outer>
[[gnu::always_inline]] inline void
visit_in_order(Body &body, const Count *counts, Outer... outer) {
  if constexpr (Rank == 0)
    body(outer...);
  else
    for (std::uint64_t k = 0; k < counts->trips; ++k)
      openmp::visit_in_order<Rank - 1>(body, counts + 1,
                                       static_cast<std::int64_t>(k), outer...);
}

template <class Schedule, class Lambda, class Loops, class Clauses,
          class LoopNumbers, class ClauseNumbers>
struct Launch;

template <class Schedule, class Lambda, class... Loops, class... Clauses,
          std::size_t... L, std::size_t... C>
struct Launch<Schedule, Lambda, List<Loops...>, List<Clauses...>,
              std::index_sequence<L...>, std::index_sequence<C...>> {
  static constexpr int rank = sizeof...(Loops);
  static constexpr bool is_in_blocks = (reduces_array<Clauses> || ...);
  using Shared = std::common_type_t<PositionOf<Loops>...>;
  using Position =
      std::conditional_t<!is_in_blocks &&
                             (std::is_same_v<PositionOf<Loops>, Shared> && ...),
                         Shared, std::int64_t>;

  template <std::size_t Number, class Loop>
  using AxisOf = Axis<Number, Loop, Position,
                      !is_in_blocks && is_range<Loop> &&
                          std::is_same_v<typename Loop::Counter, Position>>;
  using Own = Iteration<Lambda, List<AxisOf<L, Loops>...>,
                        List<Variable<C, WithStorage<Clauses>>...>>;
  using Body = std::conditional_t<
      is_in_blocks, InBlocks<Own>,
      std::conditional_t<rank == 1, Own, Boxed<Own, Position, rank>>>;
  using Kernel =
      Loop<Schedule, std::conditional_t<rank == 1, Position, std::int64_t>,
           Body>;

  /// Returns false, having done nothing, if its plan may not run it.
  [[gnu::always_inline]] static bool
  run(const Lambda &lambda, const Loops &...loops, const Clauses &...clauses) {
    if constexpr (!Launcher<Kernel>::has_plan) {
      return false;
    } else {
      const Count counts[] = {openmp::count_of(loops)...};
      std::int64_t trips = 1;
      const bool is_regular =
          !(__builtin_mul_overflow(trips, counts[L].trips, &trips) || ...) &&
          (counts[L].is_regular && ...);
      if (!is_regular)
        return false;
      if (trips == 0)
        return true;

      LoopBlocks blocks{};
      if constexpr (is_in_blocks) {
        blocks = LoopBlocks::of(static_cast<std::uint64_t>(trips),
                                (openmp::numbers_reduced(clauses) + ...));
        if (blocks.count < static_cast<std::uint64_t>(omp_get_max_threads()))
          return false;
      }
      if (!run_trips(trips, blocks, lambda, {loops, counts[L]}...,
                     openmp::with_storage(clauses, blocks)...))
        return false;
      (openmp::leave_counter(loops, counts[L]), ...);
      return true;
    }
  }

  /// A region that has begun cannot start again as written. One thread that
  /// runs a loop in order keeps the promises of every schedule.
  [[gnu::noinline]] static void run_in_order(const Lambda &lambda,
                                             const Loops &...loops,
                                             const Clauses &...clauses) {
    const Count counts[] = {openmp::count_of(loops)...};
    if (((counts[L].trips == 0) || ...))
      return;
    Iteration<Lambda, List<Axis<L, Loops, std::int64_t, false>...>,
              List<Variable<C, Clauses>...>>
        own(lambda, {loops, counts[L]}..., clauses...);
    openmp::visit_in_order<rank>(own, counts);
    (static_cast<const Variable<C, Clauses> &>(own).finish(clauses), ...);
    (openmp::leave_counter(loops, counts[L]), ...);
  }

private:
  [[gnu::always_inline]] static bool
  run_trips([[maybe_unused]] std::int64_t trips,
            [[maybe_unused]] LoopBlocks blocks, const Lambda &lambda,
            const AxisOf<L, Loops> &...axes,
            const WithStorage<Clauses> &...clauses) {
    const Range<Position> ranges[] = {{axes.begin(), axes.end}...};
    if constexpr (is_in_blocks) {
      Body body{Own(lambda, axes..., clauses...), trips,
                std::int64_t{1} << blocks.shift};
      return run_body(ranges[0], body, body.body, clauses...);
    } else if constexpr (rank == 1) {
      Body body(lambda, axes..., clauses...);
      return run_body(ranges[0], body, body, clauses...);
    } else {
      const Range<Position> xs = ranges[rank - 1];
      const Range<Position> ys = ranges[rank - 2];
      Body body{Own(lambda, axes..., clauses...),
                {static_cast<std::int64_t>(xs.end - xs.begin),
                 static_cast<std::int64_t>(ys.end - ys.begin), xs.begin,
                 ys.begin, ranges[0].begin}};
      return run_body({0, trips}, body, body.body, clauses...);
    }
  }

  [[gnu::always_inline]] static bool
  run_body(typename Kernel::Space space, Body &body,
           [[maybe_unused]] const Own &own,
           const WithStorage<Clauses> &...clauses) {
    if constexpr (std::is_same_v<Schedule, omp::ChunkedSchedule>)
      if (!Launcher<Kernel>::is_independent(space.erased(), body))
        return false;
    Launcher<Kernel>::run(space, body);
    (static_cast<const Variable<C, WithStorage<Clauses>> &>(own).finish(
         clauses),
     ...);
    return true;
  }
};

enum class Place : bool { alone, in_region };

/// The compiler leaves a directive as written if this makes no kernel of it.
template <class Schedule, Place Where, class Lambda, class... Clauses>
struct LaunchNest {
  template <class... Loops>
  [[gnu::always_inline]] static bool
  run([[maybe_unused]] const Lambda &lambda,
      [[maybe_unused]] const Clauses &...clauses,
      [[maybe_unused]] const Loops &...loops) {
    constexpr bool allows_blocks =
        Where == Place::alone && sizeof...(Loops) == 1;
    if constexpr ((is_countable<Loops> && ...) &&
                  (is_supported<Clauses> && ...) &&
                  (allows_blocks || !(reduces_array<Clauses> || ...))) {
      using Whole = Launch<Schedule, Lambda, List<Loops...>, List<Clauses...>,
                           std::index_sequence_for<Loops...>,
                           std::index_sequence_for<Clauses...>>;
      if (Whole::run(lambda, loops..., clauses...))
        return true;
      if constexpr (Where == Place::in_region)
        Whole::run_in_order(lambda, loops..., clauses...);
    }
    return false;
  }
};

template <class Schedule, Place Where, class Lambda, class First, class Second,
          class Third, class... Clauses>
[[gnu::always_inline]] inline bool
launch(const Lambda &lambda, const omp::Nest<First, Second, Third> &nest,
       const Clauses &...clauses) {
  using Next = LaunchNest<Schedule, Where, Lambda, Clauses...>;
  if constexpr (std::is_same_v<Second, omp::NoLoop>)
    return Next::run(lambda, clauses..., nest.first);
  else if constexpr (std::is_same_v<Third, omp::NoLoop>)
    return Next::run(lambda, clauses..., nest.first, nest.second);
  else
    return Next::run(lambda, clauses..., nest.first, nest.second, nest.third);
}

} // namespace openmp
} // namespace apollo::detail

namespace apollo::omp {

// NOLINTNEXTLINE(bugprone-exception-escape): none may leave an OpenMP region
template <class Run> bool tuned(Run run) noexcept {
  // Not `if constexpr`: device passes need the plans for their target regions.
  constexpr bool is_on_device = detail::in_device_code();
  if (is_on_device || detail::is_analysed())
    return false;
  // To a Resident array a directive is host code, whose results are on the
  // host.
  if (!detail::may_replace_team() ||
      (detail::watching.peek() & detail::watch_residents) != 0)
    return false;
  return run({});
}

inline Team::Team(bool is_parallel) : is_serial(!is_parallel) {}

inline Team::Team(bool is_parallel, long long threads)
    : is_serial(!is_parallel || threads <= 1) {
  const int usual = omp_get_max_threads();
  if (is_serial || threads == usual)
    return;
  usual_threads = usual;
  omp_set_num_threads(static_cast<int>(threads));
}

inline Team::~Team() {
  if (usual_threads != 0)
    omp_set_num_threads(usual_threads);
}

template <class Schedule, class Body, class Loops, class... Clauses>
[[gnu::always_inline]] inline bool
parallel_for(const Body &body, const Loops &loops, const Clauses &...clauses) {
  namespace ours = detail::openmp;
  return ours::launch<Schedule, ours::Place::alone>(body, loops, clauses...);
}

template <class Schedule, class Body, class Loops, class... Clauses>
[[gnu::always_inline]] inline void
for_in_region(const Body &body, const Loops &loops, const Clauses &...clauses) {
  namespace ours = detail::openmp;
  ours::launch<Schedule, ours::Place::in_region>(body, loops, clauses...);
}

} // namespace apollo::omp
