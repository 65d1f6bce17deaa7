// Hashes the source that one iteration of a kernel runs, so that the passes of
// the compiler can tell whether they see the same. They do not after this:
//
//   #ifdef __NVPTX__
//     y[i] = t[i + n];
//   #else
//     y[i] = t[i];
//   #endif
//
// The bodies of the standard library's functions and of Apollo's are left out.
// They differ on purpose, and touch the same memory.
#pragma once

#include "Discover/Kernels.h"

#include "clang/AST/TypeOrdering.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/SetVector.h"

#include <cstdint>
#include <map>
#include <vector>

namespace apollo {

class CodeHasher {
public:
  explicit CodeHasher(clang::ASTContext &Context) : Context(Context) {}

  std::uint64_t hash(const Kernel &K);
  /// Of each statement in the kernels so far.
  std::vector<std::uint64_t> statementHashes() const;

  struct Statement {
    std::uint64_t Hash;
    clang::SourceLocation Location;
    /// A maths function in it that only a device has with these parameters.
    const clang::FunctionDecl *DeviceOverload;
  };
  /// The innermost of its statements that `Known` lacks. Null if none is.
  const Statement *findUnknown(const Kernel &K,
                               const llvm::DenseSet<std::uint64_t> &Known);

private:
  class Walker;
  struct Summary {
    /// Zero if its body is left out.
    std::uint64_t Hash = 0;
    llvm::SetVector<const clang::FunctionDecl *> Callees;
    std::vector<Statement> Statements;
  };

  std::vector<const Summary *> reachedFrom(const Kernel &K);
  /// With its layout, and that of what it points to.
  std::uint64_t hash(clang::QualType Type);
  void describeLayout(const clang::CXXRecordDecl &Record,
                      llvm::raw_ostream &Out);

  clang::ASTContext &Context;
  std::map<const clang::FunctionDecl *, Summary> Functions;
  llvm::DenseMap<clang::QualType, std::uint64_t> Types;
};

} // namespace apollo
