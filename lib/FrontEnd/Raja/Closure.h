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

struct RajaClosure {
  std::vector<HeldReducer> Reducers;
  /// The policy of a reducer that needs RAJA's own threads, or empty.
  std::string UntunablePolicy;
};

RajaClosure examineClosure(clang::QualType Body, const Libraries &Known);

/// Whether the class keeps a thread's total in `my_data`, and has `combine` add
/// to it.
bool holdsThreadsTotal(const clang::CXXRecordDecl *Class);

} // namespace apollo
