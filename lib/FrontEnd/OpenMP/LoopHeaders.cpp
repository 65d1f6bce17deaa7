#include "FrontEnd/OpenMP/LoopHeaders.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/StmtCXX.h"

using namespace clang;

namespace apollo {
namespace {

/// The same whether it is built in, overloaded, or not yet resolved.
struct Operation {
  OverloadedOperatorKind Is = OO_None;
  const Expr *Left = nullptr;
  const Expr *Right = nullptr;
};

const Expr *spelled(const Expr *Written) {
  for (const Expr *Outer = nullptr; Outer != Written;)
    Written = (Outer = Written)->IgnoreUnlessSpelledInSource()->IgnoreParens();
  return Written;
}

Operation operationOf(const Stmt *Part) {
  if (!isa_and_nonnull<Expr>(Part))
    return {};
  const Expr *Written = spelled(cast<Expr>(Part));
  if (const auto *Unary = dyn_cast<UnaryOperator>(Written))
    return {UnaryOperator::getOverloadedOperator(Unary->getOpcode()),
            Unary->getSubExpr()};
  if (const auto *Binary = dyn_cast<BinaryOperator>(Written))
    return {BinaryOperator::getOverloadedOperator(Binary->getOpcode()),
            Binary->getLHS(), Binary->getRHS()};
  if (const auto *Call = dyn_cast<CXXOperatorCallExpr>(Written))
    return {Call->getOperator(), Call->getArg(0),
            Call->getNumArgs() == 2 ? Call->getArg(1) : nullptr};
  if (const auto *Rewritten = dyn_cast<CXXRewrittenBinaryOperator>(Written))
    return {BinaryOperator::getOverloadedOperator(Rewritten->getOperator()),
            Rewritten->getLHS(), Rewritten->getRHS()};
  return {};
}

const VarDecl *variableOf(const Expr *Operand) {
  const auto *Name =
      Operand != nullptr ? dyn_cast<DeclRefExpr>(spelled(Operand)) : nullptr;
  return Name != nullptr ? dyn_cast<VarDecl>(Name->getDecl()) : nullptr;
}

bool readStart(const Stmt *Start, LoopHeader &Header, Reader &In) {
  if (const auto *Declaration = dyn_cast_or_null<DeclStmt>(Start)) {
    if (Declaration->isSingleDecl())
      Header.Counter = dyn_cast<VarDecl>(Declaration->getSingleDecl());
    Header.DeclaresCounter = true;
    Header.First = {In.indexOf(Start->getBeginLoc()),
                    In.indexOf(Start->getEndLoc())};
  } else if (const Operation Assignment = operationOf(Start);
             Assignment.Is == OO_Equal) {
    Header.Counter = variableOf(Assignment.Left);
    Header.First = In.tokensOf(*Assignment.Right);
  }
  return Header.Counter != nullptr &&
         (Header.DeclaresCounter || Header.Counter->isLocalVarDeclOrParm() ||
          In.Tokens[Header.First.Begin - 3].is(tok::l_paren));
}

bool readStep(const Stmt *Increment, LoopHeader &Header, Reader &In) {
  Operation Change = operationOf(Increment);
  if (variableOf(Change.Left) != Header.Counter)
    return false;
  if (Change.Is == OO_PlusPlus || Change.Is == OO_MinusMinus) {
    Header.ConstantStep = Change.Is == OO_PlusPlus ? 1 : -1;
    return true;
  }
  if (Change.Is == OO_Equal) {
    Change = operationOf(Change.Right);
    if (Change.Is == OO_Plus && variableOf(Change.Right) == Header.Counter)
      std::swap(Change.Left, Change.Right);
  }
  if (variableOf(Change.Left) != Header.Counter || Change.Right == nullptr ||
      !llvm::is_contained({OO_Plus, OO_PlusEqual, OO_Minus, OO_MinusEqual},
                          Change.Is))
    return false;

  Header.ConstantStep =
      Change.Is == OO_Plus || Change.Is == OO_PlusEqual ? 1 : -1;
  // Before its conversion, as `u += -1` is for Clang a step down.
  if (const auto Size = In.valueOf(*spelled(Change.Right));
      Size && llvm::isInt<32>(*Size))
    Header.ConstantStep *= *Size;
  else
    Header.Step = In.tokensOf(*Change.Right);
  return true;
}

bool readTest(const Stmt *Condition, LoopHeader &Header, Reader &In) {
  Operation Test = operationOf(Condition);
  const bool IsReversed = variableOf(Test.Left) != Header.Counter;
  if (IsReversed)
    std::swap(Test.Left, Test.Right);
  if (variableOf(Test.Left) != Header.Counter || Test.Right == nullptr)
    return false;
  Header.Bound = In.tokensOf(*Test.Right);
  const Expr *Bound = spelled(Test.Right);
  Header.MayBeBitField =
      Bound->isTypeDependent()
          ? !isa<CallExpr>(Bound)
          : Bound->getSourceBitField() != nullptr || Bound->refersToBitField();

  if (Test.Is == OO_ExclaimEqual) {
    Header.Test = Header.ConstantStep > 0 ? "below" : "above";
    return Header.Step.Begin == Header.Step.End &&
           std::abs(Header.ConstantStep) == 1;
  }
  const bool IsUp =
      (Test.Is == OO_Less || Test.Is == OO_LessEqual) != IsReversed;
  if (Test.Is == OO_Less || Test.Is == OO_Greater)
    Header.Test = IsUp ? "below" : "above";
  else
    Header.Test = IsUp ? "up_to" : "down_to";
  return llvm::is_contained(
      {OO_Less, OO_LessEqual, OO_Greater, OO_GreaterEqual}, Test.Is);
}

} // namespace

LoopHeader readHeader(const Stmt &Loop, Reader &In) {
  LoopHeader Header;
  SourceLocation End;
  if (const auto *For = dyn_cast<ForStmt>(&Loop);
      For != nullptr && readStart(For->getInit(), Header, In) &&
      readStep(For->getInc(), Header, In) &&
      readTest(For->getCond(), Header, In)) {
    Header.Body = For->getBody();
    End = For->getRParenLoc();
  } else if (const auto *Each = dyn_cast<CXXForRangeStmt>(&Loop);
             Each != nullptr && Each->getInit() == nullptr) {
    const std::size_t Colon = In.indexOf(Each->getColonLoc());
    Header.Body = Each->getBody();
    End = Each->getRParenLoc();
    Header.Element = {In.indexOf(Each->getForLoc()) + 2, Colon};
    Header.First = {Colon + 1, In.indexOf(End)};
  } else {
    In.refuse(Loop.getBeginLoc(), "Apollo does not know this form of loop",
              "declare its counter in the loop");
    return {};
  }
  Header.BodyTokens = {In.indexOf(End) + 1, In.tokensOfStatement(Loop).End};
  return In.WhyLeft ? LoopHeader() : Header;
}

} // namespace apollo
