#pragma once

#include "../box.hpp"
#include "../histogram.hpp"

#include <apollo/apollo.hpp>

#include <utility>

namespace amr {

/// Apollo's loop over a box, entered in the summary of the run.
template <class Policy, class Body> void forall(Box box, Body &&body) {
  launch_sizes.add(box.size());
  apollo::forall<Policy>(box.lo.x, box.hi.x, box.lo.y, box.hi.y,
                         std::forward<Body>(body));
}

} // namespace amr
