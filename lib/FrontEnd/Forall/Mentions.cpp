#include "FrontEnd/Forall/Mentions.h"

#include "clang/Basic/IdentifierTable.h"
#include "clang/Lex/Token.h"

#include <utility>

using namespace clang;

namespace apollo {

void ForallMentions::see(const Token &Next) {
  if (Next.is(tok::identifier))
    seeName(Next.getIdentifierInfo()->getName());
  else if (Next.is(tok::l_brace) && (Depth != 0 || FollowsApollo))
    ++Depth;
  else if (Next.is(tok::r_brace) && Depth != 0)
    --Depth;
  IsInDefinition &= Depth != 0;
  FollowsApollo = FollowsKeyword && Next.is(tok::identifier) &&
                  Next.getIdentifierInfo()->isStr("apollo");
  FollowsKeyword = Next.is(tok::kw_namespace);
}

/// The block of namespace apollo that defines `forall` is known by a private
/// name in it. A path would not do: preprocessed source may have none, and the
/// user's could look the same.
void ForallMentions::seeName(StringRef Name) {
  OpensApollo |= FollowsKeyword && Name == "apollo";
  if (Name == "forall_in_box")
    IsInDefinition |= !std::exchange(HasSeenDefinition, true);
  if (Name == "forall")
    (IsInDefinition ? DefinesForall : HasUse) = true;
}

bool ForallMentions::mayBeCalled() const {
  const bool IsRenamedByMacro = HasSeenDefinition && !DefinesForall;
  return OpensApollo && (HasUse || IsRenamedByMacro);
}

} // namespace apollo
