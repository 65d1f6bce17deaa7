// Some levels of a RAJA::kernel, with all that is inside them, as a kernel's
// body.
//
// RAJA gives each thread a copy of the nest's data, and changes that as it
// goes. Here each iteration has its own, which only refers to the thread's
// lambdas.
#pragma once

#include <apollo/detail/raja/body.hpp>
#include <apollo/detail/raja/parameters.hpp>
#include <apollo/detail/raja/statements.hpp>

#include <cstddef>
#include <cstdint>
#include <tuple>
#include <type_traits>
#include <utility>

namespace apollo::detail::raja {

/// A statement that runs these on one thread, whatever their policies.
template <class Statements> struct InIteration;

template <class Types, class... Statements, class Data>
[[gnu::always_inline]] inline void
run_in_iteration(camp::list<Statements...> /*all*/, Data &data);

template <class Types, class Statement, class Data>
[[gnu::always_inline]] inline void run_loop_in_iteration(Data &data) {
  using Its = Shape<Statement>;
  raja::walk_levels<Types>(
      typename Its::Levels(), data, [&](auto *types) APOLLO_INLINE {
        using Inside = std::remove_pointer_t<decltype(types)>;
        if constexpr (std::is_same_v<typename Its::Policy, RAJA::simd_exec> &&
                      camp::first<typename Its::Levels>::has_lanes) {
          Data own = data;
          raja::run_in_iteration<Inside>(typename Its::Children(), own);
        } else {
          raja::run_in_iteration<Inside>(typename Its::Children(), data);
        }
      });
}

template <class Types, class Statement, class Data>
[[gnu::always_inline]] inline void run_one(Statement * /*which*/, Data &data) {
  using Its = Shape<Statement>;
  if constexpr (!Its::has_children) {
    raja::run_as_written<Statement, Types>(data);
  } else if constexpr (!Its::is_loop) {
    raja::run_as_written<
        typename Its::template Around<InIteration<typename Its::Children>>,
        Types>(data);
  } else if constexpr (Its::is_serial) {
    raja::run_loop_in_iteration<Types, Statement>(data);
  } else {
    // Of a nested team's parameters, only the totals come back.
    Data own = data;
    raja::run_loop_in_iteration<Types, Statement>(own);
    const auto outer = raja::reducers_in(data.param_tuple);
    const auto inner = raja::reducers_in(own.param_tuple);
    raja::for_each_in<decltype(outer)>([&](auto number) {
      raja::argument_of(std::get<number>(outer)) =
          raja::argument_of(std::get<number>(inner));
    });
  }
}

/// RAJA would allocate the arrays, which a device cannot.
template <class Types, camp::idx_t Id, camp::idx_t... Others, class... Inner,
          class Data>
[[gnu::always_inline]] inline void run_one(
    statement::InitLocalMem<RAJA::cpu_tile_mem, RAJA::ParamList<Id, Others...>,
                            Inner...> * /*which*/,
    Data &data) {
  auto &view = camp::get<Id>(data.param_tuple);
  using View = std::remove_reference_t<decltype(view)>;
  typename View::value_type elements[View::layout_type::s_size] = {};
  view.set_data(elements);
  if constexpr (sizeof...(Others) == 0)
    raja::run_in_iteration<Types>(camp::list<Inner...>(), data);
  else
    raja::run_in_iteration<Types>(
        camp::list<statement::InitLocalMem<
            RAJA::cpu_tile_mem, RAJA::ParamList<Others...>, Inner...>>(),
        data);
  view.set_data(nullptr);
}

template <class Types, class... Statements, class Data>
[[gnu::always_inline]] inline void
run_in_iteration(camp::list<Statements...> /*all*/, Data &data) {
  (raja::run_one<Types>(static_cast<Statements *>(nullptr), data), ...);
}

/// One of the nest's lambdas. The compiler knows this name.
template <class Func, std::size_t Number> struct NestLambda {
  Func body;
};

template <class Func> struct LambdaReference {
  template <class... Arguments>
  [[gnu::always_inline]] void operator()(Arguments &&...arguments) const {
#ifdef __clang__
    [[clang::always_inline]]
#endif
    static_cast<void>((*body)(std::forward<Arguments>(arguments)...));
  }

  const Func *body;
};

template <class Reducers> struct TotalsFor;
template <class... Reducers> struct TotalsFor<std::tuple<Reducers &...>> {
  using Type = std::tuple<TotalFor<Reducers>...>;
};

/// `First` is the lambda that it is known by. With no levels, it is one
/// iteration. The compiler knows this name, and checks in `run` that an
/// iteration leaves nothing in the parameters for the next.
template <class First, class Types, class Levels, class Statements, class Data,
          class Numbers>
struct Nest;

template <class First, class Types, class... Levels, class Statements,
          class Segments, class... Params, class Resource, class... Bodies,
          std::size_t... Numbers>
struct Nest<First, Types, camp::list<Levels...>, Statements,
            RAJA::internal::LoopData<Segments, camp::tuple<Params...>, Resource,
                                     Bodies...>,
            std::index_sequence<Numbers...>> : NestLambda<Bodies, Numbers>... {
  /// One that owns something, as a reducer does, stays the thread's.
  using OwnParams =
      camp::tuple<std::conditional_t<std::is_trivially_destructible_v<Params>,
                                     Params, Params &>...>;
  using Data = RAJA::internal::LoopData<Segments, OwnParams, Resource,
                                        LambdaReference<Bodies>...>;
  using Reducers = ReducersIn<OwnParams>;
  using Position =
      std::common_type_t<int, typename Levels::template Of<Data>::Position...>;
  static constexpr bool is_parallel = sizeof...(Levels) != 0;

  template <class Outer>
  Nest(const Outer &data) // NOLINT(*-explicit-constructor): a box is a list
      : NestLambda<Bodies, Numbers>{camp::get<Numbers>(data.bodies)}...,
        segments(data.segment_tuple), offsets(data.offset_tuple),
        parameters(data.param_tuple) {}

  /// The innermost position comes first, as in a box.
  [[gnu::always_inline]] void operator()(Position x, Position y = 0,
                                         Position z = 0) {
    OwnParams own = own_params(std::index_sequence_for<Params...>());
    run(x, y, z, own);
    if constexpr (is_parallel)
      raja::for_each_in<Reducers>([&](auto number) APOLLO_INLINE {
        auto &reducer = std::get<number>(raja::reducers_in(own));
        std::get<number>(totals).combine(
            raja::term_in<std::decay_t<decltype(reducer)>>(
                raja::argument_of(reducer)));
      });
  }

  template <std::size_t... Ids>
  OwnParams own_params(std::index_sequence<Ids...> /*all*/) {
    return OwnParams(camp::get<Ids>(parameters)...);
  }

  [[gnu::always_inline]] void run(Position x, Position y, Position z,
                                  OwnParams &own) {
    Data data(segments, own, Resource(),
              {&this->NestLambda<Bodies, Numbers>::body}...);
    data.offset_tuple = offsets;
    if constexpr (is_parallel)
      raja::for_each_in<Reducers>([&](auto number) APOLLO_INLINE {
        auto &reducer = std::get<number>(raja::reducers_in(data.param_tuple));
        raja::argument_of(reducer) =
            raja::fresh_argument<std::decay_t<decltype(reducer)>>();
      });
    Nest::enter<Types>(camp::list<Levels...>(), data, x, y, z);
    if constexpr (sizeof...(Params) != 0)
      __builtin_memcpy(static_cast<void *>(&own), &data.param_tuple,
                       sizeof(own));
  }

  template <class Inside, class... Positions>
  [[gnu::always_inline]] static void enter(camp::list<> /*levels*/, Data &data,
                                           Positions... /*all*/) {
    raja::run_in_iteration<Inside>(Statements(), data);
  }

  template <class Outside, class Level, class... Inner>
  [[gnu::always_inline]] static void
  enter(camp::list<Level, Inner...> /*levels*/, Data &data, Position x,
        Position y, Position z) {
    using Of = typename Level::template Of<Data>;
    constexpr std::size_t depth = sizeof...(Inner);
    Of(data).enter(data, static_cast<typename Of::Position>(
                             depth == 0 ? x : (depth == 1 ? y : z)));
    Nest::enter<typename Level::template Inside<Outside, Data>>(
        camp::list<Inner...>(), data, x, y, z);
  }

  Segments segments;
  typename Data::offset_tuple_t offsets;
  camp::tuple<Params...> parameters;
  std::conditional_t<is_parallel, typename TotalsFor<Reducers>::Type,
                     std::tuple<>>
      totals;
};

} // namespace apollo::detail::raja

template <class Statements, class Types>
struct RAJA::internal::StatementExecutor<
    apollo::detail::raja::InIteration<Statements>, Types> {
  template <class Data> [[gnu::always_inline]] static void exec(Data &&data) {
    apollo::detail::raja::run_in_iteration<Types>(Statements(), data);
  }
};
