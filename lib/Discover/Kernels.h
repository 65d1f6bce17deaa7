// Finds the kernels of a file: one for each key that its foralls have bound.
#pragma once

#include "Support/Policy.h"

#include "clang/AST/Type.h"
#include "clang/Basic/SourceLocation.h"

#include <cstdint>
#include <optional>
#include <vector>

namespace clang {
class ASTContext;
class CXXRecordDecl;
class FunctionDecl;
} // namespace clang

namespace apollo {

struct Kernel {
  std::uint64_t Key;
  /// What stock Clang would know it by.
  std::uint64_t Arrival;
  Policy Runs;
  bool IsRaja = false;
  /// Its schedule has one thread run certain iterations in order.
  bool PromisesOrder = false;
  clang::QualType Index; ///< An integer type, or a class of segments.
  clang::QualType Body;
  /// What the user gave: the body, or what a library has wrapped in it.
  clang::QualType Callable;
  /// The lambda, or else the forall that first uses the body.
  clang::SourceLocation Location;
  /// The function around that. Null at namespace scope.
  const clang::FunctionDecl *Enclosing = nullptr;
  /// The instance of `detail::iterate` that runs one iteration, if there is
  /// one.
  const clang::FunctionDecl *Call = nullptr;

  /// Only while a file is analysed.
  const clang::FunctionDecl *Iteration = nullptr;
  const clang::FunctionDecl *Copy = nullptr;
  /// Only in the final compile: the body that the plan was made for.
  std::optional<std::uint64_t> PlannedFingerprint;
};

/// In source order.
std::vector<Kernel> findKernels(clang::ASTContext &Context);

/// Lambdas around it do not count. Null at namespace scope.
const clang::FunctionDecl *functionAround(const clang::CXXRecordDecl &Lambda);

/// Whether the user wrote the code there, and not a library, RAJA or Apollo.
bool isUserCode(clang::SourceLocation Location, clang::ASTContext &Context);

} // namespace apollo
