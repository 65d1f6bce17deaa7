#include "FrontEnd/Raja/Parts.h"

#include "Discover/Lookup.h"
#include "FrontEnd/Raja/Closure.h"

#include "clang/AST/ExprCXX.h"

using namespace clang;

namespace apollo {
namespace {

/// As `PartKind`.
enum class Kind : std::uint8_t { Total, Bins, Reducer, Reference };

bool takesTeamMemory(const Stmt *Code) {
  const auto *Member = dyn_cast_or_null<MemberExpr>(Code);
  return (Member != nullptr &&
          llvm::is_contained({"getSharedMemory", "releaseSharedMemory"},
                             Member->getMemberDecl()->getNameAsString())) ||
         (Code != nullptr && llvm::any_of(Code->children(), takesTeamMemory));
}

/// As a wrapper of RAJA gets from its caller.
bool isLambdaWithReducers(const CXXRecordDecl &Class, QualType Type) {
  return Class.isLambda() && Class.getLambdaCallOperator()->isConst() &&
         llvm::any_of(membersOf(Type, Class.getASTContext()),
                      [](const ClosureMember &Member) {
                        return isThreadsTotal(*Member.Field) ||
                               isThreadsBins(*Member.Field);
                      });
}

/// Whether each of a loop's threads can be given its own of what it refers to.
bool canBeEachThreads(const FieldDecl &Field, Kind Wanted) {
  const auto *Lambda = cast<CXXRecordDecl>(Field.getParent());
  if (!Lambda->isLambda() || !Field.getType()->isLValueReferenceType())
    return false;
  const CXXRecordDecl *Class =
      Field.getType().getNonReferenceType()->getAsCXXRecordDecl();
  if (Class == nullptr || !Class->hasDefinition())
    return false;
  if (isRajaReducer(*Class))
    return untunablePolicyOf(*Class).empty();
  if (isLambdaWithReducers(*Class, Field.getType().getNonReferenceType()))
    return true;
  if (Wanted == Kind::Reducer)
    return false;
  if (Class->getQualifiedNameAsString() == "RAJA::LaunchContext")
    return takesTeamMemory(Lambda->getLambdaCallOperator()->getBody());
  return instanceOf("RAJA::expt::ValOp", Class) != nullptr;
}

bool isOfKind(const ClosureMember &Member, Kind Wanted) {
  if (Wanted >= Kind::Reducer)
    return canBeEachThreads(*Member.Field, Wanted);
  return Wanted == Kind::Total ? isThreadsTotal(*Member.Field)
                               : isThreadsBins(*Member.Field);
}

void setEnumerator(const CXXRecordDecl &Class, StringRef Name,
                   std::uint64_t Value) {
  auto *Enumerator = lookUp<EnumConstantDecl>(&Class, Name);
  const ASTContext &Context = Class.getASTContext();
  Enumerator->setInitVal(Context,
                         Context.MakeIntValue(Value, Enumerator->getType()));
}

void fillInPart(ClassTemplateSpecializationDecl &Class) {
  ASTContext &Context = Class.getASTContext();
  const TemplateArgumentList &Arguments = Class.getTemplateArgs();
  const auto Wanted =
      static_cast<Kind>(Arguments[0].getAsIntegral().getZExtValue());
  std::vector<ClosureMember> Members =
      membersOf(Arguments[1].getAsType(), Context);
  llvm::erase_if(Members, [&](const ClosureMember &Member) {
    return !isOfKind(Member, Wanted);
  });
  const std::uint64_t Number = Arguments[2].getAsIntegral().getZExtValue();
  if (Number >= Members.size())
    return;

  const ClosureMember &Found = Members[Number];
  const bool IsReference = Wanted >= Kind::Reducer;
  lookUp<TypedefNameDecl>(&Class, "Type")
      ->setTypeSourceInfo(Context.getTrivialTypeSourceInfo(
          IsReference ? Found.Field->getType().getNonReferenceType()
                      : Context.getTypeDeclType(static_cast<const TypeDecl *>(
                            Found.Field->getParent()))));
  setEnumerator(Class, "offset",
                IsReference ? Found.Offset : Found.OffsetOfClass);
  setEnumerator(Class, "member", Found.Offset);
}

} // namespace

void fillInReflection(ClassTemplateSpecializationDecl &Class) {
  if (instanceOf("apollo::detail::raja::Part", &Class) != nullptr)
    fillInPart(Class);
  if (instanceOf("apollo::detail::raja::Reflected", &Class) != nullptr)
    if (const auto *Func =
            Class.getTemplateArgs()[0].getAsType()->getAsCXXRecordDecl())
      setEnumerator(Class, "is_lambda", Func->isLambda() ? 1 : 0);
}

} // namespace apollo
