// A loop that reduces an array runs in blocks, each with a partial array of its
// own, and the partial arrays are combined in order. The blocks depend only on
// the loop's and the array's sizes, so every variant gives the same bits.
#pragma once

#include <apollo/detail/openmp/variables.hpp>

#include <cstddef>
#include <cstdint>
#include <new>
#include <type_traits>

namespace apollo::detail::openmp {

/// What a pointer or an array leads to.
template <class T>
using Row = std::remove_reference_t<decltype(*std::declval<T &>())>;

template <class Operator, class T>
inline constexpr bool is_supported<omp::SectionReduction<Operator, T>> =
    std::conjunction_v<
        std::disjunction<std::is_array<T>, std::is_pointer<T>>> &&
    is_reducible<Element<std::remove_pointer_t<std::decay_t<T>>>>;

template <class Clause> inline constexpr bool reduces_array = false;
template <class Operator, class T>
inline constexpr bool reduces_array<omp::Reduction<Operator, T>> =
    std::is_array_v<T>;
template <class Operator, class T>
inline constexpr bool reduces_array<omp::SectionReduction<Operator, T>> = true;

template <class Operator, class T>
omp::SectionReduction<Operator, T>
section_of(omp::SectionReduction<Operator, T> clause) {
  return clause;
}
template <class Operator, class T>
omp::SectionReduction<Operator, T>
section_of(omp::Reduction<Operator, T> clause) {
  return {clause.original, 0, std::extent_v<T>};
}

template <class Operator, class T>
std::uint64_t numbers_in(omp::SectionReduction<Operator, T> section) {
  return static_cast<std::uint64_t>(section.count) * sizeof(Row<T>) /
         sizeof(Element<Row<T>>);
}

template <class Clause>
std::uint64_t numbers_reduced([[maybe_unused]] const Clause &clause) {
  if constexpr (reduces_array<Clause>)
    return openmp::numbers_in(openmp::section_of(clause));
  else
    return 0;
}

struct Blocks {
  /// Few enough that their partial arrays cost little beside the loop.
  static Blocks of(std::uint64_t trips, std::uint64_t numbers) {
    constexpr std::uint64_t most = 256;
    constexpr std::uint64_t trips_for_each_number = 8;
    Blocks blocks{0, 0};
    while (
        trips >> blocks.shift >= most ||
        ((std::uint64_t{1} << blocks.shift) / trips_for_each_number < numbers &&
         trips >> blocks.shift != 0))
      ++blocks.shift;
    blocks.count = ((trips - 1) >> blocks.shift) + 1;
    return blocks;
  }

  unsigned shift; ///< Each has two to this power of iterations.
  std::uint64_t count;
};

template <class Operator, class T> class PartialArrays {
public:
  using Number = Element<Row<T>>;
  using Op = OperationOf<Operator, Number>;
  /// No two threads share a cache line, and any vector instruction is aligned.
  static constexpr std::size_t line = 64;
  static constexpr std::size_t in_line = line / sizeof(Number);

  PartialArrays(omp::SectionReduction<Operator, T> section, Blocks blocks)
      : section(section), blocks(blocks),
        stride(((openmp::numbers_in(section) / in_line) + 1) * in_line),
        all(new(std::align_val_t{line}) Number[stride * blocks.count]) {
    for (std::uint64_t k = 0; k < stride * blocks.count; ++k)
      all[k] = Op::identity();
  }
  PartialArrays(const PartialArrays &) = delete;
  PartialArrays &operator=(const PartialArrays &) = delete;
  ~PartialArrays() { ::operator delete[](all, std::align_val_t{line}); }

  void deliver() const {
    const std::uint64_t numbers = openmp::numbers_in(section);
    for (std::uint64_t block = 1; block < blocks.count; ++block)
      for (std::uint64_t k = 0; k < numbers; ++k)
        Op::combine(all[k], all[(block * stride) + k]);
    auto *original =
        reinterpret_cast<Number *>(*section.original + section.first);
    for (std::uint64_t k = 0; k < numbers; ++k)
      openmp::deliver(Op(), original[k], all[k]);
  }

  omp::SectionReduction<Operator, T> section;
  Blocks blocks;
  std::uint64_t stride;
  Number *all;
};

/// What a Variable is made from. It lives as long as the launch.
template <class Clause>
decltype(auto) with_storage(const Clause &clause,
                            [[maybe_unused]] Blocks blocks) {
  if constexpr (reduces_array<Clause>)
    return PartialArrays(openmp::section_of(clause), blocks);
  else
    return clause;
}

template <class Clause>
using WithStorage = std::decay_t<decltype(openmp::with_storage(
    std::declval<const Clause &>(), Blocks()))>;

template <std::size_t Number, class Operator, class T>
struct Variable<Number, PartialArrays<Operator, T>> : NoSteps {
  using Partials = PartialArrays<Operator, T>;

  explicit Variable(const Partials &partials)
      : all(partials.all), stride(static_cast<std::int64_t>(partials.stride)),
        first(partials.section.first), shift(partials.blocks.shift) {}

  auto begin(std::int64_t position) const {
    Row<T> *own =
        reinterpret_cast<Row<T> *>(all + ((position >> shift) * stride)) -
        first;
    if constexpr (std::is_array_v<T>)
      return Lent<T>{*reinterpret_cast<T *>(own)};
    else
      return Copied<std::remove_const_t<T>>(own);
  }
  void finish(const Partials &partials) const { partials.deliver(); }

  typename Partials::Number *all;
  std::int64_t stride;
  std::int64_t first;
  unsigned shift;
};

/// The first position of a block runs all of it. So the tuner still sees the
/// loop's own size. The compiler knows this name.
template <class Body> struct InBlocks {
  [[gnu::always_inline]] void operator()(std::int64_t position) {
    if ((position & (size - 1)) != 0)
      return;
    const std::int64_t count =
        trips - position < size ? trips - position : size;
    for (std::int64_t k = 0; k < count; ++k)
      body(position + k);
  }

  Body body;
  std::int64_t trips;
  std::int64_t size;
};

} // namespace apollo::detail::openmp
