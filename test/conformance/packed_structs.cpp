// The ABI packs small structs into integers. Subscripts must still come out
// right for negative fields, and only the cells of a part must travel.
// LAUNCHES: 7
// MAX-TO: 1000000
#include "case.hpp"

template <class T> struct Pair {
  T x, y;
  Pair operator+(Pair other) const { return {T(x + other.x), T(y + other.y)}; }
};
template <class T> struct Triple {
  T x, y, z;
};
struct Weighted {
  float weight;
  int shift;
};
struct Tagged {
  signed char tag;
  int shift;
};
using Index = Pair<int>;

constexpr int side = 1000;
template <class T> int offset(Pair<T> at) { return at.y * side + at.x; }
template <class T> int offset(Triple<T> at) {
  return (at.z * 3 + at.y) * side + at.x;
}
template <class T> Triple<T> moved(Triple<T> at, int by) {
  return {T(at.x + by), at.y, T(at.z - 1)};
}
Weighted advanced(Weighted from, int by) {
  return {2 * from.weight, from.shift + by};
}
int sum(Tagged of) { return of.tag + of.shift; }
Index step(int i, Index one, Index other) {
  if (i % 3 == 0)
    return one + other;
  return i % 3 == 1 ? one : other;
}

Index global{-4, -2};

int main() {
  const auto values = filled(side * side, 1);
  auto results = filled(side, 2);
  const double *in = values.data() + side * side / 2;
  double *out = results.data();
  const auto run = [&](const char *name, auto read) {
    forall<gpu_parallel_exec>(0, 100, [=](int i) { out[i] = read(i); });
    print(name, results);
  };

  Index lo{-7, -3}, east{1, 0};
  run("ints",
      [=](int i) { return in[offset(lo + Index{i % 10, i / 10})] + lo.y; });
  run("chosen", [&lo, east, in](int i) {
    return in[offset(step(i, lo, east))] + in[offset(global + east) + i];
  });
  run("walked", [=](int i) {
    double total = 0;
    for (Index at = lo; at.x < i % 5; at = at + east)
      total += in[offset(at)];
    return total;
  });

  Pair<short> near{-300, -1};
  Pair<unsigned char> bytes{200, 3};
  run("narrow", [=](int i) {
    return in[offset(near + Pair<short>{short(i), -1})] +
           in[offset(bytes + Pair<unsigned char>{(unsigned char)i, 0})];
  });

  Triple<int> deep{-5, 2, -1};
  Triple<short> shallow{-5, -2, 1};
  run("triples", [=](int i) {
    return in[offset(moved(deep, i))] + in[offset(moved(shallow, -i))];
  });

  Weighted weighted{1.5, -9};
  Tagged tagged{-3, -40};
  run("mixed", [=](int i) {
    const Weighted next = advanced(weighted, i);
    return next.weight * in[next.shift] + in[sum(tagged) - i];
  });

  // One number that is used both whole and in halves.
  long both = -3 * (1L << 32) + 17;
  run("halves", [=](int i) {
    const auto bits = static_cast<unsigned long>(both + i);
    return in[int(static_cast<unsigned long>(both) >> 32) + int(both)] +
           in[int(bits >> 32) * short(bits)] + double(both);
  });
}
