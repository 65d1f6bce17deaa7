// Gives the tokens and the text of the parts of one construct, and keeps the
// first reason to leave it as written. Once there is one, the rest is not used,
// so no caller has to stop.
#pragma once

#include "FrontEnd/OpenMP/ParsedTokens.h"
#include "Support/Refusal.h"

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/Twine.h"

namespace clang {
class ASTContext;
class Expr;
class OMPExecutableDirective;
class Stmt;
} // namespace clang

namespace apollo {

class Reader {
public:
  Reader(const ParsedTokens &Tokens, const clang::ASTContext &Context,
         const clang::OMPExecutableDirective &Outermost);

  void refuse(clang::SourceLocation At, const llvm::Twine &Reason,
              const llvm::Twine &Fix = "do without that, and it can be tuned");

  std::size_t indexOf(clang::SourceLocation Location);
  TokenRange tokensOf(const clang::Expr &Expression);
  /// With its semicolon, and all that a directive at its end applies to.
  TokenRange tokensOfStatement(const clang::Stmt &Statement);

  std::string textOf(TokenRange Range);
  std::string textOf(const clang::Expr &Expression) {
    return textOf(tokensOf(Expression));
  }
  /// On a new line, at the place where it was written.
  std::string placedTextOf(TokenRange Range);

  /// Nothing unless it is an integer constant, in every instance of a template.
  std::optional<std::int64_t> valueOf(const clang::Expr &Expression) const;

  const ParsedTokens &Tokens;
  const clang::ASTContext &Context;
  std::optional<Refusal> WhyLeft;
  TokenRange Whole;
};

/// Visits a statement and its parts as they were written, but not the parts of
/// one for which `Visit` returns false.
void forEachPart(const clang::Stmt *Statement,
                 llvm::function_ref<bool(const clang::Stmt &)> Visit);

/// Null if it stands alone, as a barrier does.
const clang::Stmt *statementOf(const clang::OMPExecutableDirective &Directive);

/// Such as `omp parallel for`.
std::string nameOf(const clang::OMPExecutableDirective &Directive);

} // namespace apollo
