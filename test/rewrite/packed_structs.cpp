// Closed forms show no trace of the integers that the ABI packs structs into.
// RUN: %{rewrite} --kernels %s -- | FileCheck %s --implicit-check-not=as_unsigned --implicit-check-not='>>'
#include <apollo/apollo.hpp>
using namespace apollo;

template <class T> struct Pair {
  T x, y;
};
template <class T> struct Triple {
  T x, y, z;
};
struct Weighted {
  float weight;
  int shift;
};
using Index = Pair<int>;

constexpr Index east{1, 0}, north{0, 2};
Index operator+(Index a, Index b) { return {a.x + b.x, a.y + b.y}; }
template <class T> int offset(Pair<T> at) { return 100 * at.y + at.x; }
template <class T> int offset(Triple<T> at) { return 9 * at.z + at.y + at.x; }
double read(const double *u, Weighted at) { return at.weight * u[at.shift]; }
Index along(int axis) { return axis == 0 ? east : north; }

void kernels(double *u, const double *v, int w, int axis, Index lo,
             Pair<short> near, Triple<int> deep, Triple<short> shallow,
             Weighted weighted) {
  // CHECK: write u[100 * (lo.y + i / w) + (lo.x + i % w)]
  forall<auto_exec>(0, 64,
                    [=](int i) { u[offset(lo + Index{i % w, i / w})] = 0; });

  // CHECK: write u[100 * (i / w) + i % w]
  forall<auto_exec>(0, 64, [=](int i) {
    const int y = i / w;
    u[offset(Index{i - y * w, y})] = 0;
  });

  // CHECK: write u[i + (100 * choose(axis == 0, 0, 2) + (axis == 0))]
  forall<auto_exec>(0, 64, [=](int i) { u[i + offset(along(axis))] = 0; });

  // CHECK: write u[i + (100 * near.y + near.x)]
  forall<auto_exec>(0, 64, [=](int i) { u[i + offset(near)] = 0; });

  // CHECK: write u[i + (9 * deep.z + deep.y + deep.x)]
  forall<auto_exec>(0, 64, [=](int i) { u[i + offset(deep)] = 0; });

  // CHECK: write u[i + (9 * shallow.z + shallow.y + shallow.x)]
  forall<auto_exec>(0, 64, [=](int i) { u[i + offset(shallow)] = 0; });

  // CHECK: read v[weighted.shift]
  forall<auto_exec>(0, 64, [=](int i) { u[i] = read(v, weighted); });
}
