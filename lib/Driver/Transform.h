// What the plugin and apollo-rewrite both do before Clang parses a file.
#pragma once

#include "Driver/FrontEnds.h"
#include "Driver/Options.h"
#include "Plan/KernelPlan.h"

#include <functional>
#include <memory>

namespace clang {
class ASTConsumer;
class CompilerInstance;
} // namespace clang

namespace apollo {

struct Request {
  Options User;
  std::function<FrontEnds(const FrontEndOptions &)> CreateFrontEnds =
      createFrontEnds;
  Devices Target = Devices::None;
  /// If not, refusals are left to the caller.
  bool Diagnoses = true;
  /// Gets the plans and the rewritten source, if the file compiles.
  std::function<void(FilePlan, std::string)> Done;
};

Devices devicesOf(const clang::CompilerInstance &Compiler);

/// Appends the plans to the main file. The consumer reports on them, and checks
/// that they fit, once the file is parsed.
std::unique_ptr<clang::ASTConsumer>
transformMainFile(clang::CompilerInstance &Compiler, Request Wanted);

} // namespace apollo
