// Joins the user's calls of RAJA to the kernels that they lead to, and decides
// which loops and regions stay as they were written.
#pragma once

#include "FrontEnd/FrontEnd.h"

#include <cstdint>
#include <map>
#include <optional>
#include <vector>

namespace apollo {

class RajaLoops {
public:
  /// `WhyUnreached` is for a parallel loop that leads to no kernel, if the file
  /// itself is the cause.
  FoundLoops find(const LoweredFile &File, const LoopFilter &Filter,
                  const std::optional<Refusal> &WhyUnreached);

  /// A region runs once only if all of its loops are tuned, and such a loop is
  /// tuned only in a region that does.
  void review(llvm::MutableArrayRef<KernelPlan> Plans) const;

  /// Kernels are known by their keys.
  struct Region {
    bool MayRunOnce;
    std::vector<std::uint64_t> Loops;
  };

private:
  std::map<std::uint64_t, unsigned> Findings;
  std::map<std::uint64_t, Region> Regions;
};

} // namespace apollo
