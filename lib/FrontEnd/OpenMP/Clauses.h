// Reads a directive's clauses. Any that is not known leaves it as written.
#pragma once

#include "FrontEnd/OpenMP/Construct.h"
#include "FrontEnd/OpenMP/Reader.h"

namespace apollo {

struct Clauses {
  /// Null if no clause makes it private.
  const LoopVariable *find(llvm::StringRef Name) const;

  std::vector<LoopVariable> Variables;
  /// Those whose copies could have no effect, if the body does not use them.
  std::set<std::string> Trivial;
  // Expressions, which are empty if there is no such clause.
  std::string Condition;
  std::string Threads;
  std::string Chunk;

  unsigned Collapsed = 1;
  bool PromisesOrder = false;
  bool HasStaticShares = false;
};

Clauses readClauses(const clang::OMPExecutableDirective &Directive, Reader &In);

} // namespace apollo
