// A GPU reduces all totals of a kernel as one struct, in pieces. Here its size takes
// every remainder, and outgrows the 512 bytes of shared memory that a team has.
// LAUNCHES: 12
#include "case.hpp"

#include <tuple>

// Not a whole number of warps, nor of teams.
constexpr int size = 1237;

template <class T> struct Sum : ReduceSum<T> {
  Sum() : ReduceSum<T>(0) {}
  void add(int value, int i) const {
    *this += static_cast<T>(i % 97 == 0 ? value % 3 : 0);
  }
  void show() const { std::printf(" %g", static_cast<double>(this->get())); }
};

template <class T> struct Most : ReduceMax<T> {
  Most() : ReduceMax<T>(0) {}
  void add(int value, int i) const {
    this->max(static_cast<T>(i == 1001 ? 120 : value / 101));
  }
  void show() const { std::printf(" %g", static_cast<double>(this->get())); }
};

template <class T, class Index> struct Least : ReduceMinLoc<T, Index> {
  Least() : ReduceMinLoc<T, Index>(static_cast<T>(100)) {}
  void add(int value, int i) const {
    this->minloc(static_cast<T>(value - 1), static_cast<Index>(100 - i / 13));
  }
  void show() const {
    std::printf(" %g@%ld", static_cast<double>(this->get()),
                static_cast<long>(this->get_loc()));
  }
};

template <class... Reducers>
void reduce(const int *x, const Reducers &...reducers) {
  forall<gpu_parallel_exec>(0, size,
                            [=](int i) { (reducers.add(x[i], i), ...); });
  (reducers.show(), ...);
  std::puts("");
}

template <class... Reducers> void reduce_with(const int *x) {
  reduce(x, Reducers()...);
}

template <class Reducer, std::size_t... Numbers>
void reduce_many(const int *x, std::index_sequence<Numbers...>) {
  reduce(x, (static_cast<void>(Numbers), Reducer())...);
}

int main() {
  const auto values = filled<int>(size, 1);
  const int *x = values.data();
  reduce_with<Most<bool>>(x);
  reduce_with<Sum<std::uint8_t>>(x);
  reduce_with<Most<short>>(x);
  reduce_with<Sum<char>, Most<signed char>, Most<bool>>(x);
  reduce_with<Least<char, signed char>>(x);
  reduce_with<Least<short, short>, Sum<unsigned short>>(x);
  reduce_with<Sum<float>>(x);
  reduce_with<Most<char>, Sum<double>, Most<short>, Least<float, int>,
              Sum<char>>(x);
  reduce_with<Least<bool, long>, Least<double, char>, Least<int, short>>(x);
  reduce_with<Sum<char>, Sum<long>, Most<char16_t>, Most<wchar_t>>(x);
  reduce_many<Sum<char>>(x, std::make_index_sequence<9>());
  reduce_many<Least<double, long>>(x, std::make_index_sequence<35>());
}
