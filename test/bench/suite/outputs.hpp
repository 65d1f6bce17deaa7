// Looking at what a launch wrote. All of this includes the outputs' halos, so
// that a store beyond the loop's end shows.
#pragma once

#include "form.hpp"

namespace suite {

/// Launches once, on outputs that hold nothing of an earlier launch. Returns
/// the problem with its results, which are on the host.
Problem launch_afresh(const Kernel &kernel, const Loop &loop,
                      const Storage &storage, const Problem &problem);

/// A mean of the results, weighted by position. Its terms never cancel.
double checksum(const Problem &result, ArraySet arrays);

/// A copy of one loop's results, to hold others against.
class Reference {
public:
  /// The loop runs on the host.
  Reference(const Kernel &kernel, const Loop &loop, const Problem &problem);

  /// Throws, naming the form and the first element, unless the results agree
  /// up to rounding.
  void verify(const std::string &form, const Problem &result) const;

private:
  Kernel kernel;
  Problem wanted;
  std::vector<double> elements;
};

} // namespace suite
