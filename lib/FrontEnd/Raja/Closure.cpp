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
    const QualType Index = argumentOf(*Pair, 1);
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

/// Empty unless it is a reducer that promises an order, or has no lock.
std::string untunablePolicyOf(const CXXRecordDecl &Class) {
  if (!isa<ClassTemplateSpecializationDecl>(Class))
    return "";
  const std::string Name = Class.getQualifiedNameAsString();
  if (!StringRef(Name).starts_with("RAJA::Reduce") &&
      !StringRef(Name).starts_with("RAJA::MultiReduce"))
    return "";
  const QualType Policy = argumentOf(Class, 0);
  const CXXRecordDecl *Tag = Policy->getAsCXXRecordDecl();
  if (Tag == nullptr || Tag->getName() == "omp_reduce" ||
      (Tag->getName().starts_with("omp_") &&
       StringRef(Policy.getAsString()).contains("combine_on_destruction")))
    return "";
  return Tag->getName().str();
}

class ClosureWalk {
public:
  explicit ClosureWalk(ASTContext &Context) : Context(Context) {}

  void visit(QualType Type, std::int64_t Offset) {
    const CXXRecordDecl *Class =
        Context.getBaseElementType(Type)->getAsCXXRecordDecl();
    // Reducers, and what holds them, have copy constructors.
    if (Class == nullptr || !Class->hasDefinition() ||
        Class->isTriviallyCopyable())
      return;
    const std::int64_t Size = Context.getTypeSizeInChars(Type).getQuantity();
    const std::int64_t Step =
        Context.getASTRecordLayout(Class).getSize().getQuantity();
    for (std::int64_t Start = 0; Start < Size; Start += Step)
      visit(*Class->getDefinition(), Offset + Start);
  }

  RajaClosure Found;

private:
  /// A reducer in a union or a virtual base is not found, and so is refused.
  void visit(const CXXRecordDecl &Class, std::int64_t Offset) {
    if (Class.isUnion())
      return;
    if (Found.UntunablePolicy.empty())
      Found.UntunablePolicy = untunablePolicyOf(Class);
    const ASTRecordLayout &Layout = Context.getASTRecordLayout(&Class);
    for (const CXXBaseSpecifier &Base : Class.bases())
      if (const CXXRecordDecl *Parent = Base.getType()->getAsCXXRecordDecl();
          !Base.isVirtual())
        visit(*Parent,
              Offset + Layout.getBaseClassOffset(Parent).getQuantity());
    for (const FieldDecl *Field : Class.fields()) {
      const auto Start =
          Offset + static_cast<std::int64_t>(
                       Layout.getFieldOffset(Field->getFieldIndex()) /
                       Context.getCharWidth());
      if (Field->getName() != "my_data" || !holdsThreadsTotal(&Class)) {
        visit(Field->getType(), Start);
        continue;
      }
      const std::string Operation = operationOf(Class);
      Found.Reducers.push_back({Offset, Start, Operation,
                                StringRef(Operation).starts_with("ExtremeAt"),
                                ""});
    }
  }

  ASTContext &Context;
};

} // namespace

RajaClosure examineClosure(QualType Body, const Libraries &Known) {
  ClosureWalk Walk(Known.context());
  Walk.visit(Body, 0);
  for (HeldReducer &Reducer : Walk.Found.Reducers) {
    std::vector<Input> Path(2);
    Path.back().Parent = Input::Closure;
    Path.back().Offset = Reducer.TotalOffset;
    Reducer.Name = nameInputs(Path, Body, Known).back().Expression;
  }
  return std::move(Walk.Found);
}

bool holdsThreadsTotal(const CXXRecordDecl *Class) {
  if (const auto *Base =
          instanceOf("RAJA::reduce::detail::BaseCombinable", Class))
    return instanceOf("RAJA::detail::ReduceOMP",
                      argumentOf(*Base, 2)->getAsCXXRecordDecl()) != nullptr;
  return instanceOf("apollo::detail::raja::Total", Class) != nullptr;
}

} // namespace apollo
