// What the compiler puts in front of an OpenMP directive, with --apollo-openmp:
//
//   if (omp::tuned([&](omp::Directive<0>) {
//         int i = 0;
//         const auto apollo_loop0 = omp::below(i, n, omp::Step<1>());
//         return omp::parallel_for<omp::AnySchedule>(
//             [&](omp::Directive<0>, decltype(i) i, decltype(sum) &sum) {
//               sum += x[i];
//             },
//             omp::nest(apollo_loop0), omp::reduction<omp::Plus>(sum));
//       })) {
//   } APOLLO_ELSE if (const detail::LoopTimer apollo_timer{0x91a4118294c3}) {
//   } APOLLO_ELSE
//   #pragma omp parallel for reduction(+ : sum)
//   for (int i = 0; i < n; ++i)
//     sum += x[i];
//
// This comes before the user's text, so it includes no standard header: that
// could change what the text means. What is only declared here is defined after
// it, by detail/openmp/launch.hpp.
#pragma once

#include <apollo/detail/loop_timer.hpp>

/// Clang takes what follows an `else` for misleading indentation, unless that
/// comes from a macro.
#define APOLLO_ELSE else

namespace apollo::omp {

/// Its number among the directives of its function. With that in its signature,
/// a lambda takes no symbol that another file could give to another lambda.
template <unsigned Number> struct Directive {};

template <class T> struct Unreferenced {
  using Type = T;
};
template <class T> struct Unreferenced<T &> : Unreferenced<T> {};
template <class T> struct Unreferenced<T &&> : Unreferenced<T> {};

/// The type of a thread's own copy of a variable.
template <class Declared> using Own = typename Unreferenced<Declared>::Type;

// Loops, by their tests

/// A step that is known when compiling. Any other is a `long long`.
template <long long Size> struct Step {
  constexpr operator long long() const { return Size; }
};

template <bool IsUp, bool IsStrict, class CounterType, class BoundType,
          class StepType>
struct Loop {
  using Counter = CounterType;
  using Bound = BoundType;
  using Step = StepType;
  static constexpr bool is_up = IsUp;
  static constexpr bool is_strict = IsStrict;

  Counter first;
  Bound bound;
  Step step;
  /// Gets the value that the counter has after the loop, unless it is null.
  Counter *result;
};

template <class C, class B, class S>
Loop<true, true, C, B, S> below(C first, B bound, S step, C *result = nullptr) {
  return {first, bound, step, result};
}
template <class C, class B, class S>
Loop<true, false, C, B, S> up_to(C first, B bound, S step,
                                 C *result = nullptr) {
  return {first, bound, step, result};
}
template <class C, class B, class S>
Loop<false, true, C, B, S> above(C first, B bound, S step,
                                 C *result = nullptr) {
  return {first, bound, step, result};
}
template <class C, class B, class S>
Loop<false, false, C, B, S> down_to(C first, B bound, S step,
                                    C *result = nullptr) {
  return {first, bound, step, result};
}

/// Found as a range-based `for` finds them: members come first.
template <class T, decltype(sizeof(0)) Count>
auto over(T (&range)[Count], int /*preferred*/) {
  return omp::below(+range, range + Count, Step<1>());
}
template <class Range>
auto over(Range &range, int /*preferred*/)
    -> decltype(omp::below(range.begin(), range.end(), Step<1>())) {
  return omp::below(range.begin(), range.end(), Step<1>());
}
template <class Range> auto over(Range &range, ...) {
  return omp::below(begin(range), end(range), Step<1>());
}
template <class Range> auto elements_of(Range &range) {
  return omp::over(range, 0);
}

struct NoLoop {};

/// Collapsed loops, from the outside in.
template <class First, class Second, class Third> struct Nest {
  First first;
  Second second;
  Third third;
};

template <class First, class Second = NoLoop, class Third = NoLoop>
Nest<First, Second, Third> nest(First first, Second second = {},
                                Third third = {}) {
  return {first, second, third};
}

// Clauses. Each gives the body one parameter.

/// `Alignment` is the variable's, which may be stricter than its type's.
template <class T, unsigned Alignment> struct Private {};

template <class T, unsigned Alignment> struct Firstprivate {
  const T *original;
};
template <unsigned Alignment, class T>
Firstprivate<T, Alignment> firstprivate(T &original) {
  return {__builtin_addressof(original)};
}

/// `Start` is the Private or Firstprivate that it is besides.
template <class T, class Start> struct Lastprivate : Start {
  Lastprivate(Start start, T *result) : Start(start), result(result) {}
  T *result;
};
template <class Start, class T>
Lastprivate<T, Start> lastprivate(Start start, T &result) {
  return {start, __builtin_addressof(result)};
}

/// For a reference that a parallel region declares.
template <class T> struct Shared {
  T *original;
};
template <class T> Shared<T> shared(T &original) {
  return {__builtin_addressof(original)};
}

struct Plus;
struct Times;
struct BitAnd;
struct BitOr;
struct BitXor;
struct And;
struct Or;
struct Minimum;
struct Maximum;

template <class Operator, class T> struct Reduction {
  T *original;
};
template <class Operator, class T>
Reduction<Operator, T> reduction(T &original) {
  return {__builtin_addressof(original)};
}

/// Of `original[first:count]`.
template <class Operator, class T> struct SectionReduction {
  T *original;
  long long first;
  long long count;
};
template <class Operator, class T>
SectionReduction<Operator, T> reduction(T &original, long long first,
                                        long long count) {
  return {__builtin_addressof(original), first, count};
}

// Directives

/// No iteration may count on another having run before it.
struct AnySchedule {};
/// The schedule has one thread run certain iterations in order.
struct ChunkedSchedule {};

/// Calls `run` unless the directive has to run as written. If either returns
/// false, nothing has been done.
template <class Run> bool tuned(Run run) noexcept;

/// The `if` and `num_threads` of a region, for as long as it runs.
class Team {
public:
  /// No `threads` leaves their number as it is.
  inline explicit Team(bool is_parallel);
  inline Team(bool is_parallel, long long threads);
  Team(const Team &) = delete;
  Team &operator=(const Team &) = delete;
  inline ~Team();

  /// A program that asks for one thread may count on the order of iterations.
  bool has_one_thread() const { return is_serial; }

private:
  bool is_serial;
  int usual_threads = 0;
};

/// Returns false, having done nothing, if it has to run as written.
template <class Schedule, class Body, class Loops, class... Clauses>
bool parallel_for(const Body &body, const Loops &loops,
                  const Clauses &...clauses);

/// One loop of a parallel region, which ends with a barrier.
template <class Schedule, class Body, class Loops, class... Clauses>
void for_in_region(const Body &body, const Loops &loops,
                   const Clauses &...clauses);

} // namespace apollo::omp
