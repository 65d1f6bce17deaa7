// What a kernel works on: a trip count, and the first elements of shared arrays.
#pragma once

namespace suite {

/// `nearby[i]`, and the columns of row `i`, lie in `[i, i + reach)`.
constexpr int reach = 64;
constexpr int fir_taps = 16;

struct Problem {
  /// The trip count.
  int n = 0;
  /// The cells along an edge of the least square and cube that hold `n`.
  int width = 0, side = 0;
  /// The whole rows that `n` cells fill.
  int height = 0;
  /// Of the fields and outputs: `n`, and the widest halo that a kernel needs.
  int length = 0;
  int nonzeros = 0;

  /// Fields, with values in [0.5, 1.5).
  const double *a = nullptr, *b = nullptr, *c = nullptr, *d = nullptr;
  /// Indices. `anywhere[i]` lies in `[0, i]`.
  const int *nearby = nullptr, *anywhere = nullptr;
  /// A sparse matrix in compressed rows, with one to five entries in each.
  const int *row_start = nullptr, *column = nullptr;
  const double *entry = nullptr;

  /// Outputs.
  double *x = nullptr, *y = nullptr;
  unsigned *code = nullptr;
  /// What a reduction found.
  double reduced = 0;
  int location = 0;
};

/// Any of the bits in `uses`.
using ArraySet = unsigned;

namespace uses {
constexpr ArraySet a = 1U << 0, b = 1U << 1, c = 1U << 2, d = 1U << 3,
                   nearby = 1U << 4, anywhere = 1U << 5, matrix = 1U << 6,
                   x = 1U << 7, y = 1U << 8, code = 1U << 9;
constexpr ArraySet outputs = x | y | code;
} // namespace uses

/// Calls `visit(pointer, count)` with each member of `p` that is in the set.
template <class P, class Visit>
void for_each_output(P &p, ArraySet arrays, Visit visit) {
  if (arrays & uses::x)
    visit(p.x, p.length);
  if (arrays & uses::y)
    visit(p.y, p.length);
  if (arrays & uses::code)
    visit(p.code, p.length);
}

template <class P, class Visit>
void for_each_array(P &p, ArraySet arrays, Visit visit) {
  if (arrays & uses::a)
    visit(p.a, p.length);
  if (arrays & uses::b)
    visit(p.b, p.length);
  if (arrays & uses::c)
    visit(p.c, p.length);
  if (arrays & uses::d)
    visit(p.d, p.length);
  if (arrays & uses::nearby)
    visit(p.nearby, p.n);
  if (arrays & uses::anywhere)
    visit(p.anywhere, p.n);
  if (arrays & uses::matrix) {
    visit(p.row_start, p.n + 1);
    visit(p.column, p.nonzeros);
    visit(p.entry, p.nonzeros);
  }
  for_each_output(p, arrays, visit);
}

} // namespace suite
