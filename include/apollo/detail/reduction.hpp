// What reducers are made of.
//
// A reducer is a handle with two pointers. Generated code rebuilds the closure
// with `local` set to a variable of its own, which the optimiser keeps in a
// register. Any other code finds its thread's partial result in `shared`.
#pragma once

#include <apollo/detail/context.hpp>
#include <apollo/detail/partial_results.hpp>

#include <limits>
#include <type_traits>

namespace apollo::detail {

/// On a GPU, LLVM 19 reduces a struct in pieces of eight bytes, and overruns a
/// last piece of one or two.
inline constexpr int alignment_of_totals = 8;

template <class T> struct Sum {
  using Value = T;
  /// Adding a positive zero would change a negative one.
  static constexpr T identity() { return static_cast<T>(-0.0); }
  static void combine(T &total, T term) {
    total = static_cast<T>(total + term);
  }
};

template <class T, bool IsOr> struct Bitwise {
  using Value = T;
  static constexpr T identity() { return static_cast<T>(IsOr ? 0 : -1); }
  static void combine(T &total, T term) {
    total = static_cast<T>(IsOr ? total | term : total & term);
  }
};

template <class T> constexpr T beyond_all(bool above) {
  using Limits = std::numeric_limits<T>;
#if !defined(__FINITE_MATH_ONLY__) || !__FINITE_MATH_ONLY__
  if constexpr (Limits::has_infinity)
    return above ? Limits::infinity() : -Limits::infinity();
#endif
  return above ? (Limits::max)() : Limits::lowest();
}

/// As in std::min and std::max, a candidate that is not a number never wins.
template <class T, bool IsMin> struct Extreme {
  using Value = T;
  static constexpr T identity() { return beyond_all<T>(IsMin); }
  static bool beats(T candidate, T best) {
    return IsMin ? candidate < best : best < candidate;
  }
  static void combine(T &best, T candidate) {
    best = beats(candidate, best) ? candidate : best;
  }
};

/// OpenMP's. If the body lets a NaN into its extreme, the program may be
/// watching for it.
template <class T, bool IsMin> struct ExtremeOrNaN : Extreme<T, IsMin> {
  /// As in Clang's private copies, it is finite.
  static constexpr T identity() {
    return IsMin ? (std::numeric_limits<T>::max)()
                 : std::numeric_limits<T>::lowest();
  }
  static void combine(T &best, T candidate) {
    // NOLINTNEXTLINE(misc-redundant-expression)
    const bool is_nan = candidate != candidate;
    best =
        Extreme<T, IsMin>::beats(candidate, best) || is_nan ? candidate : best;
  }
};

template <class T, class Index> struct Located {
  T value;
  Index location;
};

/// The lowest location breaks a tie, so the result is the same in any order.
template <class T, class Index, bool IsMin> struct ExtremeAt {
  using Value = Located<T, Index>;
  static constexpr Value identity() {
    return {beyond_all<T>(IsMin), beyond_all<Index>(true)};
  }
  static void combine(Value &best, Value candidate) {
    bool wins = Extreme<T, IsMin>::beats(candidate.value, best.value);
    const bool is_tie =
        candidate.value <= best.value && candidate.value >= best.value;
    const bool is_earlier = candidate.location < best.location;
    if constexpr (in_device_code()) {
      // A branch would repeat in each step of a GPU's reduction.
      wins |= is_tie && is_earlier;
    } else if (__builtin_expect(is_tie, false)) {
      if (is_earlier)
        best = candidate;
      return;
    }
    best.value = wins ? candidate.value : best.value;
    best.location = wins ? candidate.location : best.location;
  }
};

// These tell the analysis which pointers belong to reducers.
template <class Op> void note_contribution(typename Op::Value * /*local*/) {}
inline void note_total(const void * /*local*/) {}

// The analyser does not follow reference counts.
// NOLINTBEGIN(clang-analyzer-cplusplus.NewDelete*)
/// Copies share one result. Generated code relies on the order of the members.
template <class Op> class Reduction {
public:
  using Value = typename Op::Value;

  explicit Reduction(Value initial) {
    if (in_device_code() || is_analysed()) {
      // Made inside an offloaded kernel, whose nested loops are serial.
      own = initial;
      local = &own;
    } else if constexpr (!in_device_code()) {
      shared = PartialResults<Op>::make(initial);
    }
  }

  Reduction(const Reduction &other) noexcept
      : local(other.local), shared(other.shared) {
    if constexpr (!in_device_code())
      if (!is_analysed() && local == nullptr)
        shared->retain();
  }

  Reduction &operator=(Reduction other) noexcept {
    PartialResults<Op> *const old = shared;
    local = other.local;
    shared = other.shared;
    other.shared = old;
    return *this;
  }

  ~Reduction() {
    if constexpr (!in_device_code())
      if (!is_analysed() && local == nullptr)
        shared->release();
  }

  void contribute(Value value) const {
    if (in_device_code() || is_analysed() || local != nullptr) {
      note_contribution<Op>(local);
      Op::combine(*local, value);
    } else if constexpr (!in_device_code()) {
      Op::combine(shared->mine(), value);
    }
  }

  Value total() const {
    if constexpr (!in_device_code())
      if (!is_analysed() && local == nullptr)
        return shared->total();
    note_total(local);
    return *local;
  }

  void reset(Value initial) {
    if constexpr (!in_device_code())
      if (!is_analysed() && local == nullptr)
        return shared->reset(initial);
    note_total(local);
    *local = initial;
  }

private:
  Value *local = nullptr;
  PartialResults<Op> *shared = nullptr;
  Value own{};
};
// NOLINTEND(clang-analyzer-cplusplus.NewDelete*)

} // namespace apollo::detail
