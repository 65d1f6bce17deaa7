// Takes over RAJA::launch, and the threaded `loop` and `tile` in it. On the
// host a team is one iteration of such a loop, and `teamSync` does nothing.
#pragma once

#include <apollo/detail/box.hpp>
#include <apollo/detail/raja/parameters.hpp>
#include <apollo/detail/raja/work_sharing.hpp>

#include <cstddef>
#include <cstdint>
#include <tuple>
#include <type_traits>
#include <utility>

namespace RAJA {
struct omp_parallel_nested_for_exec;
} // namespace RAJA

namespace apollo::detail::raja {

/// A `loop` over one to three segments, of which the first varies fastest. It
/// runs those in order that it is given no position in. RAJA counts in an
/// `int`. The compiler knows this name.
template <class Func, bool Counts, class Iterator, class Numbers>
struct TeamLoop;

template <class Func, bool Counts, class Iterator, std::size_t... Numbers>
struct TeamLoop<Func, Counts, Iterator, std::index_sequence<Numbers...>> {
  static constexpr std::size_t rank = sizeof...(Numbers);

  template <class... Given>
  [[gnu::always_inline]] void operator()(Given... positions) {
    if constexpr (sizeof...(Given) < rank) {
      const int size = std::get<rank - sizeof...(Given) - 1>(sizes);
      for (int k = 0; k < size; ++k)
        (*this)(k, positions...);
    } else if constexpr (Counts) {
      body(*(std::get<Numbers>(segments) + positions)..., positions...);
    } else {
      body(*(std::get<Numbers>(segments) + positions)...);
    }
  }

  template <class T, std::size_t /*Number*/> using Each = T;

  Func body;
  std::tuple<Each<Iterator, Numbers>...> segments;
  std::tuple<Each<int, Numbers>...> sizes;
};

/// `Collapses` if threads share all of its levels, and not only the outermost.
template <bool Collapses, bool Counts, class Func, class Segment,
          std::size_t... Numbers>
struct OverTeams {
  static constexpr int rank = sizeof...(Numbers);
  using Inner =
      TeamLoop<Func, Counts, decltype(std::declval<const Segment &>().begin()),
               std::index_sequence<Numbers...>>;
  using Indices = std::conditional_t<Collapses, std::int64_t, int>;
  using Body = std::conditional_t<Collapses, Boxed<Inner, int, rank>, Inner>;

  int size(int number) const {
    const auto length = segments[number]->end() - segments[number]->begin();
    return length > 0 ? static_cast<int>(length) : 0;
  }

  template <class Use> bool with_body(Use use) const {
    if constexpr (Collapses) {
      Body body{{func, {segments[Numbers]->begin()...}, {size(Numbers)...}},
                {size(0), size(1), 0, 0, 0}};
      return use({0, (std::int64_t{size(Numbers)} * ...)}, body);
    } else {
      Body body{func, {segments[Numbers]->begin()...}, {size(Numbers)...}};
      return use({0, size(rank - 1)}, body);
    }
  }

  const Func &func;
  const Segment *segments[rank];
};

/// The compiler knows this name.
template <class Func, bool Counts, class Segment, class Size> struct TeamTile {
  [[gnu::always_inline]] void operator()(int number) {
    const int first = number * size;
    if constexpr (Counts)
      body(segment.slice(first, size), number);
    else
      body(segment.slice(first, size));
  }

  Func body;
  Segment segment;
  Size size;
};

template <bool Counts, class Func, class Segment, class Size> struct OverTiles {
  using Indices = int;
  using Body = TeamTile<Func, Counts, Segment, Size>;

  template <class Use> bool with_body(Use use) const {
    const int length = segment.end() - segment.begin();
    // RAJA gives an empty segment a tile, if it counts them.
    const int tiles = Counts || length > 0 ? ((length - 1) / size) + 1 : 0;
    Body body{func, segment, size};
    return use({0, tiles}, body);
  }

  const Func &func;
  const Segment &segment;
  Size size;
};

/// What a team may take with `getSharedMemory`. A launch that asks for more is
/// left as written.
inline constexpr std::size_t most_team_memory = std::size_t{16} * 1024;

/// The context of a loop whose teams take such memory.
template <class ThePart> struct Own<ThePart, RAJA::LaunchContext> : Patch {
  struct Local {
    using Memory = Image<most_team_memory, alignof(std::max_align_t)>;

    /// Apart from the context, so that only the memory is indexed.
    explicit Local(Memory &&memory = Memory()) {
      context.shared_mem_ptr = memory.address();
    }

    RAJA::LaunchContext context;
  };

  template <class Closure> explicit Own(const Closure & /*closure*/) {}

  template <class Copy>
  void begin(Copy &copy, Local &team, std::int64_t /*position*/) const {
    copy.with(ThePart::offset, &team.context);
  }
};

template <> struct TagOf<RAJA::omp_parallel_nested_for_exec> {
  using Type = raja_parallel<Order::none, Team::own>;
};

/// A function has no size, and a body may bring its own way to be copied.
template <class Func>
inline constexpr bool is_team_body =
    std::is_copy_constructible_v<Func> &&
    !RAJA::internal::has_privatizer<Func>::value;

/// RAJA calls the body of an `omp for` where it is. A copy of anything but a
/// lambda might be a slice of the object.
template <class Policy, class Func>
using Held = std::conditional_t<runs_on<Tag<Policy>, Team::own> ||
                                    Reflected<Func>::is_lambda,
                                Func, const Func &>;

template <class Policy, class Func, class Source, class AsWritten>
void run_teams([[maybe_unused]] const Source &source, AsWritten as_written) {
  if constexpr (!is_team_body<Func>) {
    const HostData kept;
    as_written();
  } else if constexpr (runs_on<Tag<Policy>, Team::own>) {
    raja::launch<Tag<Policy>>(source, as_written);
  } else {
    raja::share<Tag<Policy>>(source, as_written);
  }
}

/// RAJA's own class is that for a constant segment.
template <template <class, class> class Execute, class Policy, class Segment,
          bool Counts>
struct TeamLoops {
  template <class... Rest>
  static void exec(const RAJA::LaunchContext &context, const Rest &...rest) {
    TeamLoops::run(
        std::tie(rest...), std::make_index_sequence<sizeof...(Rest) - 1>(),
        [&] { Execute<Policy, const Segment>::exec(context, rest...); });
  }

  template <class Arguments, std::size_t... Numbers, class AsWritten>
  static void run(Arguments all, std::index_sequence<Numbers...> /*segments*/,
                  AsWritten as_written) {
    const auto &func = std::get<sizeof...(Numbers)>(all);
    using Func = std::remove_const_t<std::remove_reference_t<decltype(func)>>;
    constexpr bool collapses =
        std::is_same_v<Policy, RAJA::omp_parallel_nested_for_exec>;
    raja::run_teams<Policy, Func>(
        OverTeams<collapses, Counts, Held<Policy, Func>, Segment, Numbers...>{
            func, {&std::get<Numbers>(all)...}},
        as_written);
  }
};

template <template <class, class> class Execute, class Policy, class Segment,
          bool Counts>
struct TeamTiles {
  template <class Size, class Func>
  static void exec(const RAJA::LaunchContext &context, Size size,
                   const Segment &segment, const Func &func) {
    raja::run_teams<Policy, Func>(
        OverTiles<Counts, Held<Policy, Func>, Segment, Size>{func, segment,
                                                             size},
        [&] {
          Execute<Policy, const Segment>::exec(context, size, segment, func);
        });
  }
};

/// What each thread of a launch does.
template <class Reducers> struct LaunchCode;
template <class... Reducers> struct LaunchCode<std::tuple<Reducers &...>> {
  template <class Func> void operator()(const Func &body) const {
    call(body, std::index_sequence_for<Reducers...>(),
         raja::fresh_argument<Reducers>()...);
  }

  template <class Func, std::size_t... Numbers>
  void call(const Func &body, std::index_sequence<Numbers...> /*all*/,
            ArgumentOf<Reducers>... terms) const {
    (raja::reserve_for_loops(&terms), ...);
    Func own = body;
    RAJA::LaunchContext context;
    void *memory = memory_size != 0 || is_analysed()
                       ? __builtin_malloc(memory_size)
                       : nullptr;
    // Each team gets its own instead, without what was stored here.
    raja::reserve_for_loops(memory);
    context.shared_mem_ptr = memory;
    own(context, terms...);
    if (is_analysed())
      return;

    __builtin_free(memory);
    raja::claim_targets(*reducers);
    (raja::add_to_target(std::get<Numbers>(*reducers),
                         raja::term_in<Reducers>(terms)),
     ...);
  }

  std::size_t memory_size;
  const std::tuple<Reducers &...> *reducers;
};

/// A sequential launch, as a loop of one iteration. The compiler knows this
/// name.
template <class Func, class Pack> struct WholeLaunch {
  using Indices = int;
  using Body = WholeLaunch;

  void operator()(int /*once*/) const {
    Pack own = params;
    RAJA::LaunchContext context;
    RAJA::expt::invoke_body(own, body, context);
  }

  template <class Use> bool with_body(Use use) const {
    raja::claim_targets(raja::reducers_in(params.param_tup));
    WholeLaunch whole = *this;
    return use({0, 1}, whole);
  }

  Func &body;
  Pack &params;
};

template <class Func, class Pack>
bool launch_once(const RAJA::LaunchParams &shape, const Func &body,
                 Pack &params) {
  const auto reducers = raja::reducers_in(params.param_tup);
  using Code = LaunchCode<std::remove_const_t<decltype(reducers)>>;
  return shape.shared_mem_size <= most_team_memory &&
         raja::run_once(body, Code{shape.shared_mem_size, &reducers});
}

namespace redirected {

/// The plugin has RAJA::launch call this in place of `Execute::exec`.
template <class Execute, class Resource, class... Rest>
auto exec(Resource &&resource, const RAJA::LaunchParams &shape, Rest &...rest)
    -> decltype(Execute::exec(resource, shape, rest...)) {
  const auto last_two = raja::launch_body_and_pack(rest...);
  [[maybe_unused]] auto &body = std::get<0>(last_two);
  [[maybe_unused]] auto &params = std::get<1>(last_two);
  using Func = std::remove_reference_t<decltype(body)>;
  using Pack = std::decay_t<decltype(params)>;
  constexpr bool is_known = are_known_params<Pack> && is_team_body<Func>;

  if constexpr (is_known &&
                std::is_same_v<Execute,
                               RAJA::LaunchExecute<RAJA::seq_launch_t>>) {
    const HostData kept(raja_sequential(),
                        WholeLaunch<const Func, Pack>{body, params});
    return Execute::exec(resource, shape, rest...);
  } else {
    if constexpr (is_known &&
                  std::is_same_v<Execute,
                                 RAJA::LaunchExecute<RAJA::omp_launch_t>>)
      if (raja::launch_once(shape, body, params))
        return {resource};
    const HostData kept;
    return Execute::exec(resource, shape, rest...);
  }
}

} // namespace redirected
} // namespace apollo::detail::raja

// More specialised than RAJA's, as they take only a segment that is an instance
// of a template.
#define APOLLO_ROUTE(Execute, policy, Ours, counts)                            \
  template <template <class...> class Kind, class... Types>                    \
  struct Execute<policy, Kind<Types...>>                                       \
      : apollo::detail::raja::Ours<Execute, policy, Kind<Types...>, counts> {}

namespace RAJA {
APOLLO_ROUTE(LoopExecute, omp_for_exec, TeamLoops, false);
APOLLO_ROUTE(LoopExecute, omp_parallel_for_exec, TeamLoops, false);
APOLLO_ROUTE(LoopExecute, omp_parallel_nested_for_exec, TeamLoops, false);
APOLLO_ROUTE(LoopICountExecute, omp_for_exec, TeamLoops, true);
APOLLO_ROUTE(LoopICountExecute, omp_parallel_nested_for_exec, TeamLoops, true);
APOLLO_ROUTE(TileExecute, omp_for_exec, TeamTiles, false);
APOLLO_ROUTE(TileExecute, omp_parallel_for_exec, TeamTiles, false);
APOLLO_ROUTE(TileTCountExecute, omp_for_exec, TeamTiles, true);
} // namespace RAJA

#undef APOLLO_ROUTE
