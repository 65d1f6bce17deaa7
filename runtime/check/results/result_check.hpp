// APOLLO_CHECK=results: the hook through which it observes launches.
#pragma once

#include "launch/launch_data.hpp"
#include "support/settings.hpp"
#include "support/variant.hpp"

namespace apollo::runtime {

/// Lives for one launch, and does nothing unless results are checked. Before a
/// launch in the sample it compares every variant with the serial loop, on a
/// copy of the data, and afterwards the launch's own results.
class ResultCheck {
public:
  ResultCheck(detail::Kernel &kernel, const Launch &launch,
              const Variant &variant) {
    if (is_checking_results && kernel.result_info != nullptr)
      begin(kernel, launch, variant);
  }
  ResultCheck(const ResultCheck &) = delete;
  ResultCheck &operator=(const ResultCheck &) = delete;
  ~ResultCheck() {
    if (sampled != nullptr)
      end();
  }

private:
  class SampledLaunch;

  void begin(detail::Kernel &kernel, const Launch &launch,
             const Variant &variant);
  void end();

  /// Owned.
  SampledLaunch *sampled = nullptr;
};

} // namespace apollo::runtime
