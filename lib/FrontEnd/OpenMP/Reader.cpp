#include "FrontEnd/OpenMP/Reader.h"

#include "Discover/Places.h"

#include "clang/AST/StmtOpenMP.h"

using namespace clang;

namespace apollo {
namespace {

/// Null unless the statement ends with another.
const Stmt *lastPartOf(const Stmt &Outer) {
  if (const auto *Directive = dyn_cast<OMPExecutableDirective>(&Outer))
    return statementOf(*Directive);
  const Stmt *Last = nullptr;
  if (isa<IfStmt, ForStmt, CXXForRangeStmt, WhileStmt, SwitchStmt, SwitchCase,
          LabelStmt, AttributedStmt>(Outer))
    for (const Stmt *Part : Outer.children())
      Last = Part;
  return Last;
}

} // namespace

Reader::Reader(const ParsedTokens &Tokens, const ASTContext &Context,
               const OMPExecutableDirective &Outermost)
    : Tokens(Tokens), Context(Context) {
  Whole = tokensOfStatement(Outermost);
}

void Reader::refuse(SourceLocation At, const Twine &Reason, const Twine &Fix) {
  if (WhyLeft)
    return;
  WhyLeft = Refusal{{}, Reason.str(), Fix.str()};
  if (At.isValid())
    WhyLeft->Stack.push_back(placeOf(At, Tokens.sources()));
}

std::size_t Reader::indexOf(SourceLocation Location) {
  const std::optional<std::size_t> Index = Tokens.indexOf(Location);
  if (!Index)
    refuse(Location, "this is written in a way that Apollo cannot copy",
           "write it more plainly");
  return Index.value_or(Whole.Begin);
}

TokenRange Reader::tokensOf(const Expr &Expression) {
  const TokenRange Range{indexOf(Expression.getBeginLoc()),
                         indexOf(Expression.getEndLoc()) + 1};
  return Range.Begin < Range.End ? Range : TokenRange();
}

TokenRange Reader::tokensOfStatement(const Stmt &Statement) {
  const Stmt *Last = &Statement;
  while (const Stmt *Part = lastPartOf(*Last))
    Last = Part;
  TokenRange Range{indexOf(Statement.getBeginLoc()), 0};
  if (isa<OMPExecutableDirective>(Last)) {
    Range.End = indexOf(Last->getBeginLoc());
    while (!Tokens[Range.End].isOneOf(tok::annot_pragma_openmp_end, tok::eof))
      ++Range.End;
  } else {
    Range.End = indexOf(Last->getEndLoc());
    if (!isa<CompoundStmt, NullStmt, DeclStmt, CXXTryStmt>(Last) &&
        Tokens[++Range.End].isNot(tok::semi))
      indexOf({});
  }
  ++Range.End;
  return Range.Begin < Range.End && !WhyLeft ? Range : TokenRange();
}

std::string Reader::textOf(TokenRange Range) {
  if (WhyLeft)
    return "";
  std::optional<std::string> Text = Tokens.textOf(Range, Whole.Begin);
  if (!Text)
    refuse(Tokens[Range.Begin].getLocation(),
           "a macro or a pragma here cannot be copied",
           "write the loop outside the macro");
  return Text.value_or("");
}

std::string Reader::placedTextOf(TokenRange Range) {
  const std::string Text = textOf(Range);
  return Text.empty()
             ? ""
             : placeAt(Tokens[Range.Begin].getLocation(), Tokens.sources()) +
                   Text;
}

std::optional<std::int64_t> Reader::valueOf(const Expr &Expression) const {
  if (Expression.isValueDependent() ||
      !Expression.isIntegerConstantExpr(Context))
    return std::nullopt;
  return Expression.EvaluateKnownConstInt(Context).tryExtValue();
}

void forEachPart(const Stmt *Statement,
                 llvm::function_ref<bool(const Stmt &)> Visit) {
  if (Statement == nullptr || !Visit(*Statement))
    return;
  if (const auto *Directive = dyn_cast<OMPExecutableDirective>(Statement))
    return forEachPart(statementOf(*Directive), Visit);
  for (const Stmt *Part : Statement->children())
    forEachPart(Part, Visit);
}

const Stmt *statementOf(const OMPExecutableDirective &Directive) {
  return Directive.isStandaloneDirective() ? nullptr : Directive.getRawStmt();
}

std::string nameOf(const OMPExecutableDirective &Directive) {
  return "omp " +
         llvm::omp::getOpenMPDirectiveName(Directive.getDirectiveKind()).str();
}

} // namespace apollo
