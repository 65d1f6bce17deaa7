// Only the host pass analyses. It hands its results to each device pass inside
// the IR that Clang gives them anyway.
#pragma once

#include "Driver/Translate.h"
#include "Plan/KernelPlan.h"

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

#include <string>
#include <vector>

namespace apollo {

/// As in its KernelPlan.
struct OffloadedKernel {
  std::uint64_t Key;
  std::uint64_t CodeHash;
  std::uint64_t DeviceId;
  Policy Runs;
  Place Location;
  /// Only its call and its policy.
  LoopSpelling Spelling;
};

struct HostResults {
  /// Empty if the host pass appended nothing.
  std::string Appendix;
  EditedFiles Edits;
  std::vector<OffloadedKernel> Kernels;
  std::vector<std::uint64_t> Statements;
  bool ShowsRemarks = false;
};

/// Declarations that hold all this in the IR, but not in the object file.
std::string embedForDevicePasses(const Translation &Host, bool ShowsRemarks);

llvm::Expected<HostResults> readFromHostPass(llvm::StringRef HostIRFile);

} // namespace apollo
