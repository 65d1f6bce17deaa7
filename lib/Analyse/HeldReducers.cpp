#include "Analyse/HeldReducers.h"

#include "IR/Marks.h"
#include "Normalise/Inputs.h"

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

StringRef libraryOf(const Instruction &Note) {
  return cast<CallBase>(Note).getFnAttr(ReducerLibraryMark).getValueAsString();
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

Refusal makesHeldReducer(const Instruction &Note) {
  return refusalAt(&Note,
                   "it makes or copies a " + libraryOf(Note) + " reducer",
                   "pass the reducer on by reference");
}

void checkHeldReducers(const Function &F, const std::vector<Input> &Inputs,
                       const PointsTo &Pointers, const LoopTraits &Traits,
                       Footprint &Result, RefusalCollector &Out) {
  if (Traits.Contract.isOnlyDescribed())
    return;
  const ArrayRef<HeldReducer> Held = Traits.Contract.Reducers;
  for (const Instruction &I : instructions(F)) {
    if (!isHeldReducerNote(I))
      continue;
    const auto IsShared = [&](const Base &Reducer) {
      return Reducer.Is == Base::Kind::Input &&
             !(Traits.Contract.CopiesBody &&
               isInThreadsCopy(Reducer.Array, Inputs, Traits.PrivatePointers));
    };
    if (meaningOf(I) == HeldConstruction) {
      Out.add(makesHeldReducer(I));
    } else if (any_of(Pointers.of(I.getOperand(0)), IsShared)) {
      Result.Race = refusalAt(
          &I, "all threads would add to one " + libraryOf(I) + " reducer",
          Traits.Contract.CopiesBody ? "capture the reducer by value"
                                     : "use one of Apollo's reducers");
      Out.add(*Result.Race);
    } else if (!isOneOf(Held, F, I.getOperand(0))) {
      const Refusal Why =
          refusalAt(&I, "its reducer is not a plain member of the body",
                    "capture the reducer itself, by value");
      Out.add(Why);
      // Its library would merge it in the order in which the threads end.
      if (Traits.Contract.CopiesBody && !Result.ThreadDependence)
        Result.ThreadDependence = Why;
    }
  }
}

} // namespace apollo
