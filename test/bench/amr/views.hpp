// What a kernel sees of a patch's arrays: a pointer, and the box that it spans.
#pragma once

#include "box.hpp"
#include "state.hpp"

namespace amr {

/// The components of a state lie in four planes, one after the other.
template <class State> struct StateView {
  using Element = double;
  static constexpr int planes = 4;

  double *data;
  Box box;

  State operator[](Index at) const {
    const double *first = data + box.offset(at);
    const long plane = long{box.width()} * box.height();
    return {first[0], first[plane], first[2 * plane], first[3 * plane]};
  }

  void store(Index at, State state) const {
    double *first = data + box.offset(at);
    const long plane = long{box.width()} * box.height();
    const auto [a, b, c, d] = state;
    first[0] = a;
    first[plane] = b;
    first[2 * plane] = c;
    first[3 * plane] = d;
  }
};

using ConservedView = StateView<Conserved>;
using PrimitiveView = StateView<Primitive>;

struct FlagView {
  using Element = int;
  static constexpr int planes = 1;

  int *data;
  Box box;

  int &operator[](Index at) const { return data[box.offset(at)]; }
};

} // namespace amr
