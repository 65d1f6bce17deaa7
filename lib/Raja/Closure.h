// What the body of a RAJA loop holds by value.
#pragma once

#include "Support/HeldReducer.h"

#include "clang/AST/Type.h"

#include <string>
#include <vector>

namespace clang {
class ASTContext;
class CXXRecordDecl;
} // namespace clang

namespace apollo {

struct RajaClosure {
  std::vector<HeldReducer> Reducers;
  /// The policy of a reducer that needs RAJA's own threads, or empty.
  std::string RigidPolicy;
};

RajaClosure examineClosure(clang::QualType Body, clang::ASTContext &Context);

/// Whether the class keeps a thread's total in `my_data`, and has `combine` add
/// to it.
bool holdsThreadsTotal(const clang::CXXRecordDecl *Class);

} // namespace apollo
