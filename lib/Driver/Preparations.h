// What each front end needs of a file, which it may change as it learns more.
#pragma once

#include "Driver/FrontEnds.h"
#include "Plan/KernelPlan.h"

namespace apollo {

class Preparations {
public:
  Preparations(clang::CompilerInstance &Compiler, const FrontEnds &All)
      : Compiler(Compiler), All(All) {}

  /// Scans the file, and has the compiler read the first edits.
  llvm::Error prepare();
  bool mayHaveLoops() const;
  std::string preamble() const;

  // As FrontEnd's. Each needs `apply` after it.
  bool retract(const SourceErrors &Errors);
  void review(FilePlan &File);

  /// Has the compiler read the edits as they now are, and notes them.
  llvm::Error apply(EditedFiles &Edits) const;
  void addWarnings(FilePlan &File) const;

private:
  clang::CompilerInstance &Compiler;
  const FrontEnds &All;
  std::vector<Preparation> Needs;
};

} // namespace apollo
