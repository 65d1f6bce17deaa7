#include "FrontEnd/Raja/Closure.h"

#include "Discover/InputNames.h"
#include "Discover/Lookup.h"

#include "clang/AST/RecordLayout.h"

using namespace clang;

namespace apollo {
namespace {

QualType argumentOf(const CXXRecordDecl &Instance, unsigned Position) {
  return cast<ClassTemplateSpecializationDecl>(Instance)
      .getTemplateArgs()[Position]
      .getAsType()
      .getCanonicalType();
}

bool isNumber(QualType Type) {
  return Type->isBuiltinType() && Type->isArithmeticType();
}

/// RAJA has one for each kind of reducer.
const CXXRecordDecl *asValueWithLocation(QualType Type) {
  const CXXRecordDecl *Class = Type->getAsCXXRecordDecl();
  const auto *Found = instanceOf("RAJA::reduce::detail::ValueLoc", Class);
  return Found != nullptr ? Found : instanceOf("RAJA::expt::ValLoc", Class);
}

/// Apollo's operation for a class that holds a thread's total.
std::string operationOf(const CXXRecordDecl &Holder) {
  const QualType Value = argumentOf(Holder, 0);
  const CXXRecordDecl *Operator = argumentOf(Holder, 1)->getAsCXXRecordDecl();
  if (!StringRef(Operator->getQualifiedNameAsString()).starts_with("RAJA::"))
    return "";
  const StringRef Name = Operator->getName();
  const auto Spelled = [&](QualType Type) {
    return Type.getAsString(Holder.getASTContext().getPrintingPolicy());
  };
  const auto IsOneOf = [&](StringRef Captured, StringRef Parameter) {
    return Name == Captured || Name == Parameter;
  };
  const auto Instance = [&](const std::string &Start, bool Flag) {
    return Start + (Flag ? ", true>" : ", false>");
  };

  const bool IsMin = IsOneOf("min", "minimum");
  const bool IsExtreme = IsMin || IsOneOf("max", "maximum");
  if (const CXXRecordDecl *Pair = asValueWithLocation(Value)) {
    const QualType Number = argumentOf(*Pair, 0);
    const QualType Index =
        lookUp<FieldDecl>(Pair, "loc")->getType().getCanonicalType();
    return IsExtreme && isNumber(Number) && isNumber(Index) &&
                   Index->isIntegerType()
               ? Instance("ExtremeAt<" + Spelled(Number) + ", " +
                              Spelled(Index),
                          IsMin)
               : "";
  }
  const auto *Complex = instanceOf("std::complex", Value->getAsCXXRecordDecl());
  if (!isNumber(Complex != nullptr ? argumentOf(*Complex, 0) : Value))
    return "";
  if (IsOneOf("sum", "plus"))
    return "Sum<" + Spelled(Value) + ">";
  if (IsExtreme)
    return Instance("Extreme<" + Spelled(Value), IsMin);
  const bool IsOr = IsOneOf("or_bit", "bit_or");
  return IsOr || IsOneOf("and_bit", "bit_and")
             ? Instance("Bitwise<" + Spelled(Value), IsOr)
             : "";
}

void addMembers(const CXXRecordDecl &Class, std::int64_t Offset,
                std::vector<ClosureMember> &Found);

void addMembers(QualType Type, std::int64_t Offset, const ASTContext &Context,
                std::vector<ClosureMember> &Found) {
  const CXXRecordDecl *Class =
      Context.getBaseElementType(Type)->getAsCXXRecordDecl();
  // Reducers, and what holds them, have copy constructors.
  if (Class == nullptr || !Class->hasDefinition() || Class->isInvalidDecl() ||
      (Type->isArrayType() && Class->isTriviallyCopyable()))
    return;
  const std::int64_t Size = Context.getTypeSizeInChars(Type).getQuantity();
  const std::int64_t Step =
      Context.getASTRecordLayout(Class).getSize().getQuantity();
  for (std::int64_t Start = 0; Start < Size; Start += Step)
    addMembers(*Class->getDefinition(), Offset + Start, Found);
}

/// A reducer in a union or a virtual base is not found, and so is refused.
void addMembers(const CXXRecordDecl &Class, std::int64_t Offset,
                std::vector<ClosureMember> &Found) {
  if (Class.isUnion())
    return;
  const ASTContext &Context = Class.getASTContext();
  const ASTRecordLayout &Layout = Context.getASTRecordLayout(&Class);
  for (const CXXBaseSpecifier &Base : Class.bases())
    if (const CXXRecordDecl *Parent = Base.getType()->getAsCXXRecordDecl();
        !Base.isVirtual())
      addMembers(*Parent,
                 Offset + Layout.getBaseClassOffset(Parent).getQuantity(),
                 Found);
  for (const FieldDecl *Field : Class.fields()) {
    const auto Start =
        Offset + static_cast<std::int64_t>(
                     Layout.getFieldOffset(Field->getFieldIndex()) /
                     Context.getCharWidth());
    Found.push_back({Field, Start, Offset});
    addMembers(Field->getType(), Start, Context, Found);
  }
}

bool combinesOnDestruction(QualType Tuning) {
  return StringRef(Tuning.getAsString()).contains("combine_on_destruction");
}

} // namespace

std::vector<ClosureMember> membersOf(QualType Closure,
                                     const ASTContext &Context) {
  std::vector<ClosureMember> Found;
  addMembers(Closure, 0, Context, Found);
  return Found;
}

RajaClosure examineClosure(QualType Body, const Libraries &Known) {
  RajaClosure Found;
  for (const auto &[Field, Offset, OffsetOfClass] :
       membersOf(Body, Known.context())) {
    if (const CXXRecordDecl *Class = Known.context()
                                         .getBaseElementType(Field->getType())
                                         ->getAsCXXRecordDecl();
        Class != nullptr && Found.UntunablePolicy.empty())
      Found.UntunablePolicy = untunablePolicyOf(*Class);
    if (!isThreadsTotal(*Field))
      continue;
    const std::string Operation =
        operationOf(*cast<CXXRecordDecl>(Field->getParent()));
    std::vector<Input> Path(2);
    Path.back().Parent = Input::Closure;
    Path.back().Offset = Offset;
    Found.Reducers.push_back({OffsetOfClass, Offset, Operation,
                              StringRef(Operation).starts_with("ExtremeAt"),
                              nameInputs(Path, Body, Known).back().Expression});
  }
  return Found;
}

bool isRajaReducer(const CXXRecordDecl &Class) {
  if (!isa<ClassTemplateSpecializationDecl>(Class))
    return false;
  const std::string Name = Class.getQualifiedNameAsString();
  return StringRef(Name).starts_with("RAJA::Reduce") ||
         StringRef(Name).starts_with("RAJA::MultiReduce");
}

std::string untunablePolicyOf(const CXXRecordDecl &Class) {
  if (!isRajaReducer(Class)) {
    for (const CXXBaseSpecifier &Base : Class.getDefinition()->bases())
      if (std::string Name =
              untunablePolicyOf(*Base.getType()->getAsCXXRecordDecl());
          !Name.empty())
        return Name;
    return "";
  }
  const QualType Policy = argumentOf(Class, 0);
  const CXXRecordDecl *Tag = Policy->getAsCXXRecordDecl();
  if (Tag == nullptr || Tag->getName() == "omp_reduce" ||
      (Tag->getName().starts_with("omp_") && combinesOnDestruction(Policy)))
    return "";
  // Its class is that of omp_multi_reduce, with other arguments.
  return Tag->getName() == "omp_multi_reduce_policy"
             ? "omp_multi_reduce_ordered"
             : Tag->getName().str();
}

bool holdsThreadsTotal(const CXXRecordDecl *Class) {
  if (const auto *Base =
          instanceOf("RAJA::reduce::detail::BaseCombinable", Class))
    return instanceOf("RAJA::detail::ReduceOMP",
                      argumentOf(*Base, 2)->getAsCXXRecordDecl()) != nullptr;
  return instanceOf("apollo::detail::raja::Total", Class) != nullptr;
}

bool isThreadsTotal(const FieldDecl &Field) {
  return Field.getName() == "my_data" &&
         holdsThreadsTotal(cast<CXXRecordDecl>(Field.getParent()));
}

bool holdsThreadsBins(const CXXRecordDecl *Class) {
  const auto *Data = instanceOf("RAJA::detail::MultiReduceDataOMP", Class);
  return Data != nullptr && isNumber(argumentOf(*Data, 0)) &&
         combinesOnDestruction(argumentOf(*Data, 2));
}

bool isThreadsBins(const FieldDecl &Field) {
  return Field.getName() == "m_data" &&
         holdsThreadsBins(cast<CXXRecordDecl>(Field.getParent()));
}

} // namespace apollo
