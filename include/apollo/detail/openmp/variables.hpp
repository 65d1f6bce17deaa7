// The part of a kernel's body that stands for one variable of a clause.
//
// Each iteration calls `begin`, gives the loop's body the `value` of what that
// returns, and then calls `end`. Whatever can be is a local of the iteration,
// so that the optimiser keeps it in registers and vector lanes do not share it.
// The compiler has shown that no iteration reads what an earlier one left.
#pragma once

#include <apollo/detail/openmp/reductions.hpp>
#include <apollo/openmp.hpp>

#include <cstddef>
#include <cstdint>
#include <type_traits>

namespace apollo::detail::openmp {

/// To copy a larger one in each iteration could cost more than the iteration.
inline constexpr std::size_t largest_local_copy = 64;

template <class T> using Element = std::remove_all_extents_t<T>;

template <class T>
inline constexpr bool is_plain =
    std::is_trivially_copyable_v<T> && !std::is_volatile_v<T> &&
    (!std::is_array_v<T> || std::is_trivially_default_constructible_v<T>);

template <class T> struct Lent {
  T &value;
};

/// The x86-64 ABI aligns an array variable to 16, but not a member.
template <class T, unsigned Alignment>
inline constexpr unsigned alignment_of =
    std::is_array_v<T> && Alignment < 16 ? 16 : Alignment;

template <class T, unsigned Alignment> struct Unset {
  Unset() {} // NOLINT(modernize-use-equals-default): must not zero it
  alignas(T) alignas(alignment_of<T, Alignment>) T value;
};

template <class T, unsigned Alignment = alignof(T)> struct Copied {
  explicit Copied(const T &original) : value(original) {}
  alignas(T) alignas(Alignment) T value;
};
template <class T, std::size_t Count, unsigned Alignment>
struct Copied<T[Count], Alignment> : Unset<T[Count], Alignment> {
  explicit Copied(const T (&original)[Count]) {
    __builtin_memcpy(this->value, original, sizeof(original));
  }
};

/// For the steps that a variable has no use for.
struct NoSteps {
  template <class Local> void end(Local & /*local*/, bool /*is_last*/) {}
  template <class Clause> void finish(const Clause & /*clause*/) const {}
};

/// The compiler knows this name. It is defined only for `is_supported`.
template <std::size_t Number, class Clause, class = void> struct Variable;

template <class Clause> inline constexpr bool is_supported = false;

template <class T, unsigned A>
inline constexpr bool is_supported<omp::Private<T, A>> =
    !std::is_volatile_v<T> && std::is_default_constructible_v<T>;

template <std::size_t Number, class T, unsigned A>
struct Variable<Number, omp::Private<T, A>, std::enable_if_t<is_plain<T>>>
    : NoSteps {
  explicit Variable(omp::Private<T, A> /*clause*/) {}
  Unset<T, A> begin(std::int64_t /*position*/) const { return {}; }
};

template <std::size_t Number, class T, unsigned A>
struct Variable<Number, omp::Private<T, A>, std::enable_if_t<!is_plain<T>>>
    : NoSteps {
  explicit Variable(omp::Private<T, A> /*clause*/) {}
  // NOLINTNEXTLINE(bugprone-copy-constructor-init): each thread starts afresh
  Variable(const Variable & /*other*/) {}
  Lent<T> begin(std::int64_t /*position*/) { return {own.value}; }

  Unset<T, A> own;
};

template <class T, unsigned A>
inline constexpr bool is_supported<omp::Firstprivate<T, A>> =
    std::is_array_v<T>
        ? is_plain<T>
        : !std::is_volatile_v<T> && std::is_copy_constructible_v<T>;

template <std::size_t Number, class T, unsigned A>
struct Variable<Number, omp::Firstprivate<T, A>> : NoSteps {
  explicit Variable(omp::Firstprivate<T, A> clause) : own(*clause.original) {}
  auto begin(std::int64_t /*position*/) {
    if constexpr (is_plain<T> && sizeof(T) <= largest_local_copy)
      return own;
    else
      return Lent<T>{own.value};
  }

  Copied<std::remove_const_t<T>, A> own;
};

template <class T, class Start>
inline constexpr bool is_supported<omp::Lastprivate<T, Start>> =
    is_supported<Start> && is_plain<T>;

template <std::size_t Number, class T, class Start>
struct Variable<Number, omp::Lastprivate<T, Start>> : Variable<Number, Start> {
  explicit Variable(const omp::Lastprivate<T, Start> &clause)
      : Variable<Number, Start>(clause), result(clause.result) {}
  template <class Local> void end(Local &local, bool is_last) {
    if (!is_last)
      return;
    if constexpr (std::is_array_v<T>)
      __builtin_memcpy(result, local.value, sizeof(T));
    else
      *result = local.value;
  }

  T *result;
};

template <class T> inline constexpr bool is_supported<omp::Shared<T>> = true;

template <std::size_t Number, class T>
struct Variable<Number, omp::Shared<T>> : NoSteps {
  explicit Variable(omp::Shared<T> clause) : original(*clause.original) {}
  Lent<T> begin(std::int64_t /*position*/) const { return {original}; }

  T &original;
};

template <class Operator, class T>
inline constexpr bool is_supported<omp::Reduction<Operator, T>> =
    is_reducible<Element<T>>;

/// Each iteration starts afresh, and contributes its result as one term.
template <std::size_t Number, class Operator, class T>
struct Variable<Number, omp::Reduction<Operator, T>> {
  using Op = OperationOf<Operator, T>;

  explicit Variable(omp::Reduction<Operator, T> /*clause*/) {}
  Copied<T> begin(std::int64_t /*position*/) const {
    return Copied<T>(Op::identity());
  }
  void end(const Copied<T> &term, bool /*is_last*/) {
    total.combine(term.value);
  }
  void finish(omp::Reduction<Operator, T> clause) const {
    openmp::deliver(Op(), *clause.original, total.get());
  }

  Total<Op> total;
};

} // namespace apollo::detail::openmp
