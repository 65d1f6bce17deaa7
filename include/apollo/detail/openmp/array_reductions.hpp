// An OpenMP reduction of an array, or of a section of one.
#pragma once

#include <apollo/detail/openmp/variables.hpp>
#include <apollo/detail/partial_arrays.hpp>

#include <cstddef>
#include <cstdint>
#include <type_traits>

namespace apollo::detail::openmp {

/// What a pointer or an array leads to.
template <class T>
using Row = std::remove_reference_t<decltype(*std::declval<T &>())>;

template <class Operator, class T>
inline constexpr bool is_supported<omp::SectionReduction<Operator, T>> =
    (std::is_array_v<T> || std::is_pointer_v<T>) &&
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

template <class Operator, class T>
struct PartialSection : PartialArrays<OperationOf<Operator, Element<Row<T>>>> {
  PartialSection(omp::SectionReduction<Operator, T> section, LoopBlocks blocks)
      : PartialSection::PartialArrays(openmp::numbers_in(section), blocks),
        section(section) {}

  omp::SectionReduction<Operator, T> section;
};

/// What a Variable is made from. It lives as long as the launch.
template <class Clause>
std::enable_if_t<!reduces_array<Clause>, const Clause &>
with_storage(const Clause &clause, LoopBlocks /*blocks*/) {
  return clause;
}
template <template <class, class> class Clause, class Operator, class T>
std::enable_if_t<reduces_array<Clause<Operator, T>>,
                 PartialSection<Operator, T>>
with_storage(const Clause<Operator, T> &clause, LoopBlocks blocks) {
  return {openmp::section_of(clause), blocks};
}

template <class Clause>
using WithStorage = std::decay_t<decltype(openmp::with_storage(
    std::declval<const Clause &>(), LoopBlocks()))>;

template <std::size_t Number, class Operator, class T>
struct Variable<Number, PartialSection<Operator, T>> : NoSteps {
  using Partials = PartialSection<Operator, T>;
  using Value = Element<Row<T>>;

  explicit Variable(const Partials &partials)
      : arrays(partials.by_block()), first(partials.section.first) {}

  auto begin(std::int64_t position) const {
    Row<T> *own = reinterpret_cast<Row<T> *>(arrays.of(position)) - first;
    if constexpr (std::is_array_v<T>)
      return Lent<T>{*reinterpret_cast<T *>(own)};
    else
      return Copied<std::remove_const_t<T>>(own);
  }
  void finish(const Partials &partials) const {
    auto *original =
        reinterpret_cast<Value *>(*partials.section.original + first);
    partials.deliver([&](std::uint64_t k, Value total) {
      openmp::deliver(OperationOf<Operator, Value>(), original[k], total);
    });
  }

  PartialsByBlock<Value> arrays;
  std::int64_t first;
};

} // namespace apollo::detail::openmp
