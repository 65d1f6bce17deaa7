// SymbolicEvaluator: where pointers point.
#include "Access/SymbolicEvaluator.h"
#include "Normalise/Inputs.h"

#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/IR/GetElementPtrTypeIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Operator.h"

using namespace llvm;

namespace apollo {
namespace {

constexpr std::size_t MostPointees = 32;

} // namespace

std::vector<Pointee> SymbolicEvaluator::pointees(Value *Pointer) {
  if (const auto Known = Pointees.find(Pointer); Known != Pointees.end())
    return Known->second;
  std::vector<Pointee> Found = trace(Pointer);
  if (Found.size() > MostPointees)
    Found = unbounded(Pointer);
  return Pointees[Pointer] = Found;
}

std::vector<Pointee> SymbolicEvaluator::trace(Value *Pointer) {
  if (isPrivate(Pointer))
    return unbounded(Pointer);
  if (isa<ConstantPointerNull, UndefValue>(Pointer) || Table.find(Pointer))
    return {{Pointers.of(Pointer).front(), Terms.constant(0), {}}};
  if (auto *Address = dyn_cast<GEPOperator>(Pointer))
    return shifted(Address->getPointerOperand(), offsetOf(*Address));

  std::vector<Pointee> Found;
  const auto AddArm = [&](Value *Arm, Term Condition) {
    for (Pointee Target : pointees(Arm)) {
      Target.Conditions = both(Target.Conditions, Condition);
      Found.push_back(std::move(Target));
    }
  };
  if (auto *Select = dyn_cast<SelectInst>(Pointer)) {
    const Term Condition = value(Select->getCondition());
    AddArm(Select->getTrueValue(), Condition);
    AddArm(Select->getFalseValue(), Terms.negate(Condition));
    return Found;
  }
  auto *Phi = dyn_cast<PHINode>(Pointer);
  if (Phi == nullptr)
    return unbounded(Pointer);
  if (!Loops.isLoopHeader(Phi->getParent())) {
    for (const auto &[Arm, From] : zip(Phi->incoming_values(), Phi->blocks()))
      AddArm(Arm, arrivesFrom(From, Phi->getParent()));
    return Found;
  }

  const SCEV *Walk = Evolution.getSCEV(Phi);
  const auto *Start = dyn_cast<SCEVUnknown>(Evolution.getPointerBase(Walk));
  if (Start == nullptr || Start->getValue() == Phi)
    return unbounded(Phi);
  return shifted(Start->getValue(),
                 evolution(Evolution.removePointerBase(Walk)));
}

std::vector<Pointee> SymbolicEvaluator::shifted(Value *Start, Term Offset) {
  std::vector<Pointee> Found = pointees(Start);
  for (Pointee &Target : Found)
    Target.Offset = Terms.make(Op::Add, Target.Offset, Offset);
  return Found;
}

std::vector<Pointee> SymbolicEvaluator::unbounded(Value *Pointer) {
  std::vector<Pointee> Found;
  for (const Base &Into : Pointers.of(Pointer))
    Found.push_back({Into, Terms.data(), {}});
  return Found;
}

Term SymbolicEvaluator::offsetOf(GEPOperator &Address) {
  const DataLayout &Layout = Evolution.getDataLayout();
  Term Offset = Terms.constant(0);
  for (auto Step = gep_type_begin(Address); Step != gep_type_end(Address);
       ++Step) {
    const auto Bytes = [&](TypeSize Size) {
      return Terms.constant(static_cast<std::int64_t>(Size.getKnownMinValue()));
    };
    Term Part = nullptr;
    if (StructType *Record = Step.getStructTypeOrNull())
      Part = Bytes(Layout.getStructLayout(Record)->getElementOffset(
          cast<ConstantInt>(Step.getOperand())->getZExtValue()));
    else
      Part = Terms.make(Op::Mul, Bytes(Step.getSequentialElementStride(Layout)),
                        value(Step.getOperand()));
    Offset = Terms.make(Op::Add, Offset, Part);
  }
  return Offset;
}

/// The host address, for comparisons and differences of pointers.
Term SymbolicEvaluator::address(Value *Pointer) {
  Term Result = nullptr;
  for (const Pointee &Target : pointees(Pointer)) {
    Term Here = Target.Offset;
    if (Target.Into.Is == Base::Kind::Input)
      Here = Terms.make(Op::Add, Terms.input(Target.Into.Array, 64), Here);
    Result = Result != nullptr
                 ? Terms.choose(conjunction(Target.Conditions), Here, Result)
                 : Here;
  }
  return Result != nullptr ? Result : Terms.data();
}

} // namespace apollo
