// Every kernel of Apollo's starts at a `forall`, and no code can call that
// without naming it. So a file has none if the name appears only where Apollo
// defines it.
#pragma once

#include "llvm/ADT/StringRef.h"

namespace clang {
class Token;
} // namespace clang

namespace apollo {

class ForallMentions {
public:
  void see(const clang::Token &Next);
  bool mayBeCalled() const;

private:
  void seeName(llvm::StringRef Name);

  bool OpensApollo = false;
  bool HasUse = false;
  bool DefinesForall = false;
  bool FollowsKeyword = false;
  bool FollowsApollo = false;
  /// Of braces, in namespace apollo.
  unsigned Depth = 0;
  bool IsInDefinition = false;
  bool HasSeenDefinition = false;
};

} // namespace apollo
