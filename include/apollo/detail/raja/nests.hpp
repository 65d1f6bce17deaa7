// Takes over RAJA::kernel. The sequential levels around a threaded one run in
// order, and launch it as a kernel each time.
#pragma once

#include <apollo/detail/box.hpp>
#include <apollo/detail/raja/nest_body.hpp>
#include <apollo/detail/raja/work_sharing.hpp>

#include <cstdint>
#include <tuple>
#include <type_traits>
#include <utility>

namespace apollo::detail::raja {

/// The number of the first lambda in the statements.
template <class Statements> struct FirstLambda : camp::num<0> {};
template <class Statement, class... Others>
struct FirstLambda<camp::list<Statement, Others...>>
    : FirstLambda<typename Shape<Statement>::Children> {};
template <camp::idx_t Number, class... Arguments, class... Others>
struct FirstLambda<
    camp::list<statement::Lambda<Number, Arguments...>, Others...>>
    : camp::num<Number> {};

template <class Types, class Levels, class Statements, class Data>
struct OverLevels;

template <class Types, class... Levels, class Statements, class Data>
struct OverLevels<Types, camp::list<Levels...>, Statements, Data> {
  static constexpr int rank = sizeof...(Levels);
  using Bodies = typename Data::BodiesTuple;
  using Inner =
      Nest<camp::tuple_element_t<FirstLambda<Statements>::value, Bodies>, Types,
           camp::list<Levels...>, Statements, Data,
           std::make_index_sequence<camp::tuple_size<Bodies>::value>>;
  using Position = typename Inner::Position;
  using Indices = std::conditional_t<(rank > 1), std::int64_t, Position>;
  using Body =
      std::conditional_t<(rank > 1), Boxed<Inner, Position, rank>, Inner>;

  template <class Use> bool with_body(Use use) const {
    const std::int64_t sizes[] = {
        1, typename Levels::template Of<Data>(data).size...};
    Segment cells{0, 1};
    for (const std::int64_t size : sizes)
      cells.end *= size > 0 ? size : 0;
    if constexpr (rank > 1) {
      Body body{{data}, {sizes[rank], sizes[rank - 1], 0, 0, 0}};
      return use(cells, body) && finish(body.body);
    } else {
      Body body(data);
      return use(cells, body) && finish(body);
    }
  }

  bool finish([[maybe_unused]] const Inner &nest) const {
    if constexpr (rank != 0)
      raja::deliver(nest.totals, raja::reducers_in(data.param_tuple));
    return true;
  }

  Data &data;
};

/// The threaded levels that start with a statement, and what is inside them.
template <class ItsTag, class ItsLevels, class Inside, class = void>
struct ThreadedLevels {
  using Tag = ItsTag;
  using Levels = ItsLevels;
  using Statements = Inside;
};

template <class Outer, class Inner> inline constexpr bool make_a_box = false;
template <class... Outer, class... Inner>
inline constexpr bool make_a_box<camp::list<Outer...>, camp::list<Inner...>> =
    sizeof...(Outer) + sizeof...(Inner) <= 3 &&
    (((1U << Outer::segment) | ...) & ((1U << Inner::segment) | ...)) == 0;

template <class Tag>
inline constexpr bool promises_no_chunks =
    runs_on<Tag, Team::own> &&
    !std::is_same_v<Tag, raja_parallel<Order::chunks, Team::own>>;

/// By default a nested team has one thread, and a program may have come to
/// count on that. So such a box must pass the checks for a thread's share.
template <class OuterTag, class Levels, class Only>
struct ThreadedLevels<
    OuterTag, Levels, camp::list<Only>,
    std::enable_if_t<promises_no_chunks<OuterTag> &&
                     promises_no_chunks<Tag<typename Shape<Only>::Policy>> &&
                     make_a_box<Levels, typename Shape<Only>::Levels>>>
    : ThreadedLevels<
          raja_parallel<Order::shares, Team::own>,
          typename camp::extend<Levels, typename Shape<Only>::Levels>::type,
          typename Shape<Only>::Children> {};

/// A statement that runs these outside any threaded level.
template <class Statements> struct Routed;

template <class Types, class... Statements, class Data>
void route_all(camp::list<Statements...> /*all*/, Data &data);

template <class Types, class Statement, class Data>
void route_threaded(Data &data) {
  using Its = Shape<Statement>;
  using Whole = ThreadedLevels<Tag<typename Its::Policy>, typename Its::Levels,
                               typename Its::Children>;
  const OverLevels<Types, typename Whole::Levels, typename Whole::Statements,
                   Data>
      source{data};
  const auto as_written = [&] { raja::run_as_written<Statement, Types>(data); };
  if constexpr (runs_on<typename Whole::Tag, Team::own>) {
    raja::launch<typename Whole::Tag>(source, as_written);
  } else {
    raja::share<typename Whole::Tag>(source, as_written);
    // As written, it works on its thread's parameters, and not on a copy.
    if (is_analysed())
      __builtin_memset(static_cast<void *>(&data.param_tuple), left_by_loop(),
                       sizeof(data.param_tuple));
  }
}

template <class Statement, class = void>
inline constexpr bool is_threaded = false;
template <class Statement>
inline constexpr bool
    is_threaded<Statement, std::enable_if_t<Shape<Statement>::is_loop>> =
        !Shape<Statement>::is_serial &&
        !std::is_void_v<Tag<typename Shape<Statement>::Policy>> &&
        Shape<Statement>::Inside::runs_in_order;

template <class Statement, class = void>
inline constexpr bool is_serial_loop = false;
template <class Statement>
inline constexpr bool
    is_serial_loop<Statement, std::enable_if_t<Shape<Statement>::is_loop>> =
        std::is_same_v<typename Shape<Statement>::Policy, RAJA::seq_exec>;

template <class Types, class Statement, class Data>
[[gnu::always_inline]] inline void route(Data &data) {
  using Its = Shape<Statement>;
  if constexpr (Its::is_sequential) {
    const HostData kept(
        raja_sequential(),
        OverLevels<Types, camp::list<>, camp::list<Statement>, Data>{data});
    raja::run_as_written<Statement, Types>(data);
  } else if constexpr (is_threaded<Statement>) {
    raja::route_threaded<Types, Statement>(data);
  } else if constexpr (is_serial_loop<Statement>) {
    raja::walk_levels<Types>(typename Its::Levels(), data, [&](auto *types) {
      raja::route_all<std::remove_pointer_t<decltype(types)>>(
          typename Its::Children(), data);
    });
  } else if constexpr (Its::has_children && !Its::is_loop) {
    raja::run_as_written<
        typename Its::template Around<Routed<typename Its::Children>>, Types>(
        data);
  } else {
    const HostData kept;
    raja::run_as_written<Statement, Types>(data);
  }
}

template <class Types, class... Statements, class Data>
void route_all(camp::list<Statements...> /*all*/, [[maybe_unused]] Data &data) {
  (raja::route<Types, Statements>(data), ...);
}

namespace redirected::internal {

/// The plugin has RAJA::kernel call this in place of RAJA's own.
template <class Statements, class Types, class Data>
[[gnu::always_inline]] inline void execute_statement_list(Data &data) {
  if constexpr (std::is_same_v<decltype(data.res), RAJA::resources::Host>) {
    // RAJA adds to them from a threaded level that it runs, and at the end.
    const auto reducers = raja::reducers_in(data.param_tuple);
    raja::claim_targets(reducers);
    raja::route_all<Types>(Statements(), data);
    raja::claim_targets(reducers);
  } else {
    const HostData kept;
    RAJA::internal::execute_statement_list<Statements, Types>(data);
  }
}

} // namespace redirected::internal
} // namespace apollo::detail::raja

template <class Statements, class Types>
struct RAJA::internal::StatementExecutor<
    apollo::detail::raja::Routed<Statements>, Types> {
  template <class Data> static void exec(Data &&data) {
    apollo::detail::raja::route_all<Types>(Statements(), data);
  }
};
