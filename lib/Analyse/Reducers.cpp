#include "Analyse/Reducers.h"

#include "IR/Marks.h"

#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;

namespace apollo {
namespace {

constexpr const char *CaptureIt = "capture the reducer itself";

} // namespace

void findReducers(const Function &F, InputTable &Table,
                  const PointsTo &Pointers, Footprint &Result,
                  RefusalCollector &Out) {
  for (const Instruction &I : instructions(F)) {
    if (!isReducerNote(I))
      continue;
    Result.HasReducers = true;
    if (isHeldReducerNote(I))
      continue;
    const StringRef Operation =
        cast<CallBase>(I).getFnAttr(ReducerMark).getValueAsString();
    for (const Base &Total : Pointers.of(I.getOperand(0))) {
      if (Total.Is == Base::Kind::Private || Total.Is == Base::Kind::Null)
        continue;
      Result.ApolloReductions.insert(Operation.str());
      if (Operation.empty()) {
        Out.refuse(&I, "it reads or resets a reducer",
                   "do that after the loop");
      } else if (Total.Is != Base::Kind::Input ||
                 Table.Inputs[Total.Array].IsIndirect) {
        Out.refuse(&I, "it picks a reducer from an array",
                   "capture each reducer as a variable of its own, or use "
                   "atomic_add on an array");
      } else {
        Table.Inputs[Total.Array].Leads = Input::Target::Total;
        Table.Inputs[Total.Array].Reduction = Operation;
      }
    }
  }
}

void checkReducerHolders(const Function &F, const InputTable &Table,
                         const PointsTo &Pointers, RefusalCollector &Out) {
  for (const Instruction &I : instructions(F)) {
    if (!isReducerNote(I) || isHeldReducerNote(I))
      continue;
    for (const Base &Total : Pointers.of(I.getOperand(0))) {
      const auto Holder = Total.Is == Base::Kind::Input
                              ? Table.Inputs[Total.Array].Parent
                              : std::nullopt;
      if (Holder && Holder != Input::Closure &&
          Table.Inputs[*Holder].Leads != Input::Target::Object)
        Out.refuse(&I,
                   "its reducer is a global, or a member of an object that is "
                   "large or that it also indexes or changes",
                   CaptureIt);
    }
  }
}

} // namespace apollo
