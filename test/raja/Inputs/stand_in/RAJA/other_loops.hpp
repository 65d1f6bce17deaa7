#pragma once

#include "RAJA/forall.hpp"

#include <algorithm>
#include <tuple>

namespace RAJA {

using std::make_tuple;

namespace statement {
template <int Dimension, class Policy, class Inner> struct For {
  using Exec = Policy;
};
template <int Number> struct Lambda;
} // namespace statement
template <class Statement> using KernelPolicy = Statement;

namespace internal {
template <class Segment, class Body> struct Row : GenericWrapperBase {
  void operator()(Index_type outer) const {
    for (Index_type k = 0; k < inner.end() - inner.begin(); ++k)
      body(inner.begin()[k], outer);
  }

  Segment inner;
  Body body;
};
} // namespace internal

/// Two loops, of which that over the second segment is the outer.
template <class Policy, class Segments, class Body>
void kernel(const Segments &segments, Body &&body) {
  internal::Row<std::tuple_element_t<0, Segments>, std::decay_t<Body>> row{
      {}, std::get<0>(segments), body};
  forall_impl(resources::Host(), typename Policy::Exec(), std::get<1>(segments),
              row, expt::ForallParamPack<>());
}

struct seq_launch_t;
template <class Host> struct LaunchPolicy;
template <class Host> struct LoopPolicy;
struct LaunchParams {};
struct LaunchContext {};

template <class Policy, class Body>
void launch(const LaunchParams & /*shape*/, Body &&body) {
  body(LaunchContext());
}

template <class Policy, class Segment, class Body>
void loop(const LaunchContext & /*context*/, const Segment &segment,
          const Body &body) {
  for (Index_type k = 0; k < segment.end() - segment.begin(); ++k)
    body(segment.begin()[k]);
}

template <class Policy, class Container>
void inclusive_scan_inplace(Container &&values) {
  for (auto *at = values.begin() + 1; at < values.end(); ++at)
    *at += at[-1];
}

template <class Policy, class Container> void sort(Container &&values) {
  std::sort(values.begin(), values.end());
}

} // namespace RAJA
