// The statements of a RAJA::kernel, as loops and what is around them.
#pragma once

#include <RAJA/RAJA.hpp>

#include <apollo/detail/raja/policies.hpp>

#include <type_traits>

namespace apollo::detail::raja {

// Levels. One is made from the nest's data where its loop starts, and `enter`
// sets that data up for an iteration.

template <camp::idx_t Id, class Counter = void> struct Along {
  static constexpr camp::idx_t segment = Id;
  /// Under `simd_exec`, each iteration has its own parameters.
  static constexpr bool has_lanes = true;
  template <class Types, class Data>
  using Inside = RAJA::internal::setSegmentTypeFromData<Types, Id, Data>;

  template <class Data> struct Of {
    using Position = RAJA::internal::segment_diff_type<Id, Data>;

    explicit Of(const Data &data)
        : size(RAJA::internal::segment_length<Id>(data)) {}
    void enter(Data &data, Position k) const {
      data.template assign_offset<Id>(k);
      if constexpr (!std::is_void_v<Counter>)
        data.template assign_param<Counter>(k);
    }
    void leave(Data & /*data*/) const {}

    Position size;
  };
};

template <camp::idx_t Size, class Data>
camp::idx_t width_of(RAJA::tile_fixed<Size> /*tile*/, const Data & /*data*/) {
  return Size;
}
template <camp::idx_t Id, class Data>
camp::idx_t width_of(RAJA::tile_dynamic<Id> /*tile*/, const Data &data) {
  return camp::get<Id>(data.param_tuple).size;
}

template <camp::idx_t Id, class Width, class Counter = void> struct InTiles {
  static constexpr camp::idx_t segment = Id;
  static constexpr bool has_lanes = false;
  template <class Types, class /*Data*/> using Inside = Types;

  template <class Data> struct Of {
    using Position = camp::idx_t;

    explicit Of(const Data &data)
        : whole(camp::get<Id>(data.segment_tuple)),
          width(raja::width_of(Width(), data)),
          size((whole.end() - whole.begin() + width - 1) / width) {}
    void enter(Data &data, Position k) const {
      camp::get<Id>(data.segment_tuple) = whole.slice(k * width, width);
      if constexpr (!std::is_void_v<Counter>)
        data.template assign_param<Counter>(k);
    }
    void leave(Data &data) const { camp::get<Id>(data.segment_tuple) = whole; }

    camp::tuple_element_t<Id, typename Data::segment_tuple_t> whole;
    Position width;
    Position size;
  };
};

template <camp::idx_t Id, camp::idx_t... Others>
struct Hyperplanes : Along<Id> {
  static constexpr bool has_lanes = false;

  template <class Data> struct Of : Along<Id>::template Of<Data> {
    explicit Of(const Data &data) : Along<Id>::template Of<Data>(data) {
      this->size += (RAJA::internal::segment_length<Others>(data) + ...);
    }
  };
};

// Shapes

/// One that Apollo does not know. RAJA runs all of it.
template <class Statement> struct Shape {
  static constexpr bool is_loop = false;
  /// It can be a part of an iteration.
  static constexpr bool runs_in_order = false;
  static constexpr bool is_sequential = false;
  static constexpr bool has_children = false;
};

template <class... Statements> struct Enclosing {
  using Children = camp::list<Statements...>;
  static constexpr bool is_loop = false;
  static constexpr bool runs_in_order =
      (Shape<Statements>::runs_in_order && ...);
  static constexpr bool is_sequential =
      (Shape<Statements>::is_sequential && ...);
  static constexpr bool has_children = sizeof...(Statements) != 0;
};

template <class ItsPolicy, class ItsLevels, class... Statements>
struct LoopShape : Enclosing<Statements...> {
  using Policy = ItsPolicy;
  using Levels = ItsLevels;
  using Inside = Enclosing<Statements...>;
  static constexpr bool is_serial =
      std::is_same_v<Tag<Policy>, raja_sequential>;
  static constexpr bool is_loop = true;
  static constexpr bool runs_in_order =
      Inside::runs_in_order && (is_serial || runs_on<Tag<Policy>, Team::own>);
  static constexpr bool is_sequential = Inside::is_sequential && is_serial;
};

template <>
struct TagOf<RAJA::omp_parallel_collapse_exec>
    : TagOf<RAJA::omp_parallel_for_exec> {};

namespace statement = RAJA::statement;

template <camp::idx_t Number, class... Arguments>
struct Shape<statement::Lambda<Number, Arguments...>> : Enclosing<> {};

template <camp::idx_t Id, class Policy, class... Inner>
struct Shape<statement::For<Id, Policy, Inner...>>
    : LoopShape<Policy, camp::list<Along<Id>>, Inner...> {};

template <camp::idx_t Id, class Counter, class Policy, class... Inner>
struct Shape<statement::ForICount<Id, Counter, Policy, Inner...>>
    : LoopShape<Policy, camp::list<Along<Id, Counter>>, Inner...> {};

template <class Policy, camp::idx_t... Ids, class... Inner>
struct Shape<statement::Collapse<Policy, RAJA::ArgList<Ids...>, Inner...>>
    : LoopShape<Policy, camp::list<Along<Ids>...>, Inner...> {};

template <camp::idx_t Id, class Width, class Policy, class... Inner>
struct Shape<statement::Tile<Id, Width, Policy, Inner...>>
    : LoopShape<Policy, camp::list<InTiles<Id, Width>>, Inner...> {};

template <camp::idx_t Id, class Counter, class Width, class Policy,
          class... Inner>
struct Shape<statement::TileTCount<Id, Counter, Width, Policy, Inner...>>
    : LoopShape<Policy, camp::list<InTiles<Id, Width, Counter>>, Inner...> {};

template <camp::idx_t Id, class Outer, camp::idx_t... Others, class Policy,
          class... Inner>
struct Shape<statement::Hyperplane<Id, Outer, RAJA::ArgList<Others...>, Policy,
                                   Inner...>>
    : LoopShape<
          Outer, camp::list<Hyperplanes<Id, Others...>>,
          statement::Collapse<Policy, RAJA::ArgList<Others...>,
                              RAJA::internal::HyperplaneInner<
                                  Id, RAJA::ArgList<Others...>, Inner...>>> {};

// RAJA runs these, around the one statement that takes their children's place.

template <camp::idx_t Id, class Others, class... Inner>
struct Shape<RAJA::internal::HyperplaneInner<Id, Others, Inner...>>
    : Enclosing<Inner...> {
  template <class One>
  using Around = RAJA::internal::HyperplaneInner<Id, Others, One>;
};

template <class Condition, class... Inner>
struct Shape<statement::If<Condition, Inner...>> : Enclosing<Inner...> {
  template <class One> using Around = statement::If<Condition, One>;
};

template <class Arrays, class... Inner>
struct Shape<statement::InitLocalMem<RAJA::cpu_tile_mem, Arrays, Inner...>>
    : Enclosing<Inner...> {
  template <class One>
  using Around = statement::InitLocalMem<RAJA::cpu_tile_mem, Arrays, One>;
};

template <class Policy, class... Inner>
struct Shape<statement::Region<Policy, Inner...>> : Enclosing<Inner...> {
  static constexpr bool runs_in_order = false;
  static constexpr bool is_sequential = false;
  template <class One> using Around = statement::Region<Policy, One>;
};

/// Runs `levels`, and in each iteration `inside(Types *)`.
template <class Types, class Data, class Inside>
[[gnu::always_inline]] inline void walk_levels(camp::list<> /*levels*/,
                                               Data & /*data*/, Inside inside) {
  inside(static_cast<Types *>(nullptr));
}

template <class Types, class Level, class... Others, class Data, class Inside>
[[gnu::always_inline]] inline void
walk_levels(camp::list<Level, Others...> /*levels*/, Data &data,
            Inside inside) {
  const typename Level::template Of<Data> level(data);
  for (decltype(level.size) k = 0; k < level.size; ++k) {
    level.enter(data, k);
    raja::walk_levels<typename Level::template Inside<Types, Data>>(
        camp::list<Others...>(), data, inside);
  }
  level.leave(data);
}

template <class Statement, class Types, class Data>
[[gnu::always_inline]] inline void run_as_written(Data &data) {
  RAJA::internal::StatementExecutor<Statement, Types>::exec(data);
}

} // namespace apollo::detail::raja
