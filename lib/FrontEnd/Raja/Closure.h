// What the body of a RAJA loop holds by value.
#pragma once

#include "Discover/Libraries.h"
#include "Support/HeldReducer.h"

#include "clang/AST/Type.h"

#include <string>
#include <vector>

namespace clang {
class CXXRecordDecl;
} // namespace clang

namespace apollo {

struct ClosureMember {
  const clang::FieldDecl *Field;
  std::int64_t Offset;
  /// Of the object that it is a field of.
  std::int64_t OffsetOfClass;
};

/// At any depth, but not in unions, virtual bases or arrays of plain data.
std::vector<ClosureMember> membersOf(clang::QualType Closure,
                                     const clang::ASTContext &Context);

struct RajaClosure {
  std::vector<HeldReducer> Reducers;
  /// The policy of a reducer that needs RAJA's own threads, or empty.
  std::string UntunablePolicy;
};

RajaClosure examineClosure(clang::QualType Body, const Libraries &Known);

/// A `Reduce` or `MultiReduce` class, as users name them.
bool isRajaReducer(const clang::CXXRecordDecl &Class);
/// Empty unless it is one that promises an order, or has no lock.
std::string untunablePolicyOf(const clang::CXXRecordDecl &Class);

/// Whether the class keeps a thread's total, and has `combine` add to it.
bool holdsThreadsTotal(const clang::CXXRecordDecl *Class);
bool isThreadsTotal(const clang::FieldDecl &Field);

/// The same for a pointer to a thread's array of numbers.
bool holdsThreadsBins(const clang::CXXRecordDecl *Class);
bool isThreadsBins(const clang::FieldDecl &Field);

} // namespace apollo
