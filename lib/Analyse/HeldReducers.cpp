#include "Analyse/HeldReducers.h"

#include "Analyse/Inputs.h"
#include "Lower/Marks.h"

#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Operator.h"

using namespace llvm;

namespace apollo {
namespace {

StringRef meaningOf(const Instruction &Note) {
  return cast<CallBase>(Note).getFnAttr(ReducerMark).getValueAsString();
}

/// Whether it points to one of them, or into an array that starts with one.
bool isOneOf(ArrayRef<HeldReducer> Held, const Function &F,
             const Value *Pointer, std::int64_t Offset = 0) {
  if (const auto *Choice = dyn_cast<SelectInst>(Pointer))
    return isOneOf(Held, F, Choice->getTrueValue(), Offset) &&
           isOneOf(Held, F, Choice->getFalseValue(), Offset);
  const auto *Step = dyn_cast<GEPOperator>(Pointer);
  if (Step == nullptr)
    return Pointer == F.getArg(0) && any_of(Held, [&](const HeldReducer &One) {
             return One.Offset == Offset;
           });
  APInt Constant(64, 0);
  const auto FirstElement = [](Value & /*Index*/, APInt &Assumed) {
    Assumed = APInt(64, 0);
    return true;
  };
  return Step->accumulateConstantOffset(F.getDataLayout(), Constant,
                                        FirstElement) &&
         isOneOf(Held, F, Step->getPointerOperand(),
                 Offset + Constant.getSExtValue());
}

} // namespace

bool isHeldReducerNote(const Instruction &I) {
  return isReducerNote(I) &&
         (meaningOf(I) == HeldContribution || meaningOf(I) == HeldConstruction);
}

void checkHeldReducers(const Function &F, const std::vector<Input> &Inputs,
                       const PointsTo &Pointers, const LoopTraits &Traits,
                       Footprint &Result, Refuser &Out) {
  const ArrayRef<HeldReducer> Held = Traits.Reducers;
  for (const Instruction &I : instructions(F)) {
    if (!isHeldReducerNote(I))
      continue;
    const auto IsShared = [&](const Base &Reducer) {
      return Reducer.Is == Base::Kind::Input &&
             !(Traits.IsCopied &&
               isInThreadsCopy(Reducer.Array, Inputs, Traits.OwnPointers));
    };
    if (meaningOf(I) == HeldConstruction) {
      Out.refuse(&I, "it makes or copies a RAJA reducer",
                 "pass the reducer on by reference");
    } else if (any_of(Pointers.of(I.getOperand(0)), IsShared)) {
      Result.Race = refusalAt(&I, "all threads would add to one RAJA reducer",
                              Traits.IsCopied ? "capture the reducer by value"
                                              : "use one of Apollo's reducers");
      Out.refuse(&I, Result.Race->Reason, Result.Race->Mend);
    } else if (!isOneOf(Held, F, I.getOperand(0))) {
      const Refusal Why =
          refusalAt(&I, "its reducer is not a plain member of the body",
                    "capture the reducer itself, by value");
      Out.refuse(&I, Why.Reason, Why.Mend);
      // RAJA would merge it in the order in which the threads end.
      if (Traits.IsCopied && !Result.NeedsItsThreads)
        Result.NeedsItsThreads = Why;
    }
  }
}

} // namespace apollo
