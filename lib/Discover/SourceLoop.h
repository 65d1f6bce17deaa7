// A loop in the user's source, as a front end reports it.
#pragma once

#include "Discover/Kernels.h"
#include "Support/LoopContract.h"
#include "Support/LoopFilter.h"
#include "Support/Refusal.h"

#include "llvm/ADT/STLFunctionalExtras.h"

#include <optional>
#include <string>
#include <vector>

namespace apollo {

struct LoopSite {
  clang::SourceLocation Location;
  /// The function around it, lambdas apart. Null at namespace scope.
  const clang::FunctionDecl *Enclosing = nullptr;
};

struct SourceLoop {
  /// Null if no plan can reach the loop. `NotTuned` then says why.
  const Kernel *Bound = nullptr;
  LoopSite Site;
  LoopSpelling Spelling;
  LoopContract Contract;
  /// Empty unless the source alone shows that it must stay as written.
  std::string NotTuned;
  /// The cause of that, if the user is to get a remark.
  std::vector<Refusal> Refusals{};
  MemberNames Members{};
  /// If not, it is only a part of something that the user wrote.
  bool IsListed = true;
  /// What patterns may pick it by, besides the file and function of its site.
  std::vector<Label> MoreLabels{};
  /// Not zero if its front end has a timer of its own for it as written.
  std::uint64_t Timer = 0;
};

LoopSite siteAt(clang::SourceLocation Written, clang::ASTContext &Context);
LoopSite siteOfLambda(const clang::CXXRecordDecl &Lambda);

/// A lambda is known by its own place, and any other body by the first call
/// that uses it. If the user wrote no such call, Apollo's header stands in.
LoopSite siteOf(const Kernel &K,
                llvm::function_ref<std::optional<LoopSite>()> FirstCall);

std::vector<SourceLoop> inSourceOrder(std::vector<SourceLoop> Loops,
                                      const clang::SourceManager &Sources);

} // namespace apollo
