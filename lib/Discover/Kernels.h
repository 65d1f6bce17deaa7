// Finds the kernels of a file: one for each key that its loops have bound.
#pragma once

#include "Discover/Libraries.h"

#include "clang/AST/Type.h"

#include <cstdint>
#include <optional>
#include <vector>

namespace clang {
class CXXRecordDecl;
class FunctionDecl;
} // namespace clang

namespace apollo {

struct Kernel {
  std::uint64_t Key;
  /// What stock Clang would know it by.
  std::uint64_t Ordinal;
  /// It tells which front end the loop belongs to.
  const clang::CXXRecordDecl *PolicyTag;
  clang::QualType Index; ///< An integer type, or a class of segments.
  clang::QualType Body;
  /// What the user gave: the body, or what a library has wrapped in it.
  clang::QualType Callable;
  /// The instance of `detail::iterate` that runs one iteration, if there is
  /// one.
  const clang::FunctionDecl *Call = nullptr;

  /// Only while a file is analysed.
  const clang::FunctionDecl *Iteration = nullptr;
  const clang::FunctionDecl *Copy = nullptr;
  /// Only in the final compile: the body that the plan was made for.
  std::optional<std::uint64_t> PlannedFingerprint;
};

std::vector<Kernel> findKernels(const Libraries &Known);

/// Orders kernels that the source does not, such as a template's instances.
bool isMetBefore(const Kernel &A, const Kernel &B);

} // namespace apollo
