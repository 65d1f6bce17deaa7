#pragma once

#include "RAJA/forall.hpp"

#include <memory>
#include <tuple>

namespace RAJA {

using std::make_tuple;

struct omp_parallel_collapse_exec {};
struct cpu_tile_mem;
template <camp::idx_t Size> struct tile_fixed {};
template <camp::idx_t Id> struct tile_dynamic {};
template <camp::idx_t... Ids> using ArgList = camp::idx_seq<Ids...>;
template <camp::idx_t... Ids> using ParamList = camp::idx_seq<Ids...>;
template <camp::idx_t... Ids> struct Segs {};
template <camp::idx_t... Ids> struct Params {};
template <class... Statements> using KernelPolicy = camp::list<Statements...>;

namespace statement {
template <camp::idx_t Number, class... Arguments> struct Lambda;
template <camp::idx_t Id, class Policy, class... Inner> struct For;
template <class Policy, class Ids, class... Inner> struct Collapse;
template <camp::idx_t Id, class Width, class Policy, class... Inner>
struct Tile;
template <class Memory, class Ids, class... Inner> struct InitLocalMem;
// These have only their names.
template <camp::idx_t, class, class, class...> struct ForICount;
template <camp::idx_t, class, class, class, class...> struct TileTCount;
template <camp::idx_t, class, class, class, class...> struct Hyperplane;
template <class, class...> struct If;
template <class, class...> struct Region;
} // namespace statement

namespace internal {

template <camp::idx_t, class, class...> struct HyperplaneInner;
template <class Statement, class Types> struct StatementExecutor;
template <class Types, camp::idx_t, class> using setSegmentTypeFromData = Types;
template <camp::idx_t, class> using segment_diff_type = Index_type;

template <class... Segments>
auto offsets_for(camp::tuple<Segments...>)
    -> camp::tuple<segment_diff_type<0, Segments>...>;

template <class Segments, class ParamTuple, class Resource, class... Bodies>
struct LoopData {
  using segment_tuple_t = Segments;
  using offset_tuple_t = decltype(offsets_for(std::declval<Segments>()));
  using BodiesTuple = camp::tuple<Bodies...>;

  LoopData(const Segments &segments, const ParamTuple &params, Resource res,
           const Bodies &...all)
      : segment_tuple(segments), param_tuple(params), res(res), bodies(all...) {
  }
  template <camp::idx_t Id> void assign_offset(Index_type k) {
    camp::get<Id>(offset_tuple) = k;
  }

  Segments segment_tuple;
  ParamTuple param_tuple;
  Resource res;
  const BodiesTuple bodies;
  offset_tuple_t offset_tuple;
};

template <camp::idx_t Id, class Data>
Index_type segment_length(const Data &data) {
  const auto &segment = camp::get<Id>(data.segment_tuple);
  return segment.end() - segment.begin();
}

template <class Types, class... Statements, class Data>
void execute_all(camp::list<Statements...> /*all*/, Data &data) {
  (StatementExecutor<Statements, Types>::exec(data), ...);
}
template <class Statements, class Types, class Data>
void execute_statement_list(Data &&data) {
  internal::execute_all<Types>(Statements(), data);
}

/// Calls `visit(data, k)`, on a copy of the data in each thread or lane.
template <class Policy, class Data, class Visit>
void run_level(Data &data, Index_type count, Visit visit) {
  struct Level : GenericWrapperBase {
    Level(Data &data, Visit visit) : own(data), visit(visit) {}
    using privatizer = void;
    void operator()(Index_type k) {
      if constexpr (__is_same(Policy, simd_exec)) {
        Data lane = own;
        visit(lane, k);
      } else {
        visit(own, k);
      }
    }

    std::conditional_t<forks<Policy>, Data, Data &> own;
    Visit visit;
  } level(data, visit);
  forall_impl(resources::Host(), Policy(), RangeSegment(0, count), level,
              expt::ForallParamPack<>());
}

template <camp::idx_t Id, class Policy, class... Inner, class Types>
struct StatementExecutor<statement::For<Id, Policy, Inner...>, Types> {
  template <class Data> static void exec(Data &data) {
    run_level<Policy>(data, segment_length<Id>(data),
                      [](Data &own, Index_type k) {
                        own.template assign_offset<Id>(k);
                        execute_all<Types>(camp::list<Inner...>(), own);
                      });
  }
};

template <camp::idx_t Outer, camp::idx_t Id, class... Inner, class Types>
struct StatementExecutor<statement::Collapse<omp_parallel_collapse_exec,
                                             ArgList<Outer, Id>, Inner...>,
                         Types> {
  template <class Data> static void exec(Data &data) {
    const Index_type width = segment_length<Id>(data);
    run_level<omp_parallel_for_exec>(
        data, segment_length<Outer>(data) * width,
        [width](Data &own, Index_type k) {
          own.template assign_offset<Outer>(k / width);
          own.template assign_offset<Id>(k % width);
          execute_all<Types>(camp::list<Inner...>(), own);
        });
  }
};

template <camp::idx_t Id, camp::idx_t Size, class Policy, class... Inner,
          class Types>
struct StatementExecutor<
    statement::Tile<Id, tile_fixed<Size>, Policy, Inner...>, Types> {
  template <class Data> static void exec(Data &data) {
    const auto whole = camp::get<Id>(data.segment_tuple);
    run_level<Policy>(data, (segment_length<Id>(data) + Size - 1) / Size,
                      [whole](Data &own, Index_type k) {
                        camp::get<Id>(own.segment_tuple) =
                            whole.slice(k * Size, Size);
                        execute_all<Types>(camp::list<Inner...>(), own);
                      });
    camp::get<Id>(data.segment_tuple) = whole;
  }
};

template <camp::idx_t Id, class... Inner, class Types>
struct StatementExecutor<
    statement::InitLocalMem<cpu_tile_mem, ParamList<Id>, Inner...>, Types> {
  template <class Data> static void exec(Data &data) {
    auto &view = camp::get<Id>(data.param_tuple);
    using View = std::decay_t<decltype(view)>;
    const auto elements = std::make_unique<typename View::value_type[]>(
        View::layout_type::s_size);
    view.set_data(elements.get());
    execute_all<Types>(camp::list<Inner...>(), data);
    view.set_data(nullptr);
  }
};

template <camp::idx_t Number, camp::idx_t... Ids, camp::idx_t... ParamIds,
          class Types>
struct StatementExecutor<
    statement::Lambda<Number, Segs<Ids...>, Params<ParamIds...>>, Types> {
  template <class Data> static void exec(Data &data) {
    camp::get<Number>(data.bodies)(
        camp::get<Ids>(data.segment_tuple)
            .begin()[camp::get<Ids>(data.offset_tuple)]...,
        camp::get<ParamIds>(data.param_tuple)...);
  }
};
template <camp::idx_t Number, camp::idx_t... Ids, class Types>
struct StatementExecutor<statement::Lambda<Number, Segs<Ids...>>, Types>
    : StatementExecutor<statement::Lambda<Number, Segs<Ids...>, Params<>>,
                        Types> {};
template <camp::idx_t Number, camp::idx_t... Ids, class Types>
struct StatementExecutor<statement::Lambda<Number, Params<Ids...>>, Types>
    : StatementExecutor<statement::Lambda<Number, Segs<>, Params<Ids...>>,
                        Types> {};

template <camp::idx_t Number, class Types>
struct StatementExecutor<statement::Lambda<Number>, Types> {
  template <class Data, std::size_t... Ids, std::size_t... ParamIds>
  static void call(Data &data, std::index_sequence<Ids...> /*segments*/,
                   std::index_sequence<ParamIds...> /*params*/) {
    StatementExecutor<
        statement::Lambda<Number, Segs<Ids...>, Params<ParamIds...>>,
        Types>::exec(data);
  }
  template <class Tuple>
  using All = std::make_index_sequence<camp::tuple_size<Tuple>::value>;

  template <class Data> static void exec(Data &data) {
    call(data, All<decltype(data.segment_tuple)>(),
         All<decltype(data.param_tuple)>());
  }
};

} // namespace internal

template <class Policy, class... Segments, class ParamTuple, class... Bodies>
void kernel_param(const camp::tuple<Segments...> &segments,
                  const ParamTuple &params, Bodies &&...bodies) {
  const util::PluginContext context;
  const auto spans = camp::apply(
      [](const auto &...each) {
        return make_tuple(
            make_span(each.begin(), each.end() - each.begin())...);
      },
      segments);
  internal::LoopData<std::decay_t<decltype(spans)>, ParamTuple, resources::Host,
                     std::decay_t<Bodies>...>
      data(spans, params, {}, bodies...);
  util::callPreLaunchPlugins(context);
  internal::execute_statement_list<Policy, void>(data);
  util::callPostLaunchPlugins(context);
}

template <class Policy, class Segments, class... Bodies>
void kernel(const Segments &segments, Bodies &&...bodies) {
  RAJA::kernel_param<Policy>(segments, make_tuple(), bodies...);
}

} // namespace RAJA
