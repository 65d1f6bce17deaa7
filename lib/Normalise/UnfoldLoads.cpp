#include "Normalise/UnfoldLoads.h"

#include "Normalise/Inputs.h"

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IRBuilder.h"

using namespace llvm;

namespace apollo {
namespace {

constexpr unsigned MostChoices = 32;

auto armsOf(Instruction &Choice) {
  return drop_begin(Choice.operands(), isa<SelectInst>(Choice) ? 1 : 0);
}

/// Fails on a cycle, which is a pointer carried around a loop.
bool collectArms(Value *Pointer, SmallVectorImpl<Value *> &Arms,
                 unsigned &Choices) {
  if (!isa<PHINode, SelectInst>(Pointer)) {
    Arms.push_back(Pointer);
    return true;
  }
  ++Choices;
  return Choices <= MostChoices &&
         all_of(armsOf(*cast<Instruction>(Pointer)),
                [&](Value *Arm) { return collectArms(Arm, Arms, Choices); });
}

/// Builds the same phis and selects over other values.
Value *mirror(Value *Pointer, Type *Result,
              function_ref<Value *(Value *)> Map) {
  if (!isa<PHINode, SelectInst>(Pointer))
    return Map(Pointer);
  auto *Choice = cast<Instruction>(Pointer);
  Instruction *Copy = Choice->clone();
  Copy->mutateType(Result);
  for (llvm::Use &Arm : armsOf(*Copy))
    Arm.set(mirror(Arm.get(), Result, Map));
  Copy->insertBefore(Choice->getIterator());
  return Copy;
}

} // namespace

bool unfoldLoad(LoadInst &Load, InputTable &Table) {
  const DataLayout &Layout = Load.getDataLayout();
  std::int64_t Field = 0;
  Value *Choice =
      GetPointerBaseWithConstantOffset(Load.getPointerOperand(), Field, Layout);
  SmallVector<Value *> Arms;
  unsigned Choices = 0;
  if (!collectArms(Choice, Arms, Choices) || Choices == 0)
    return false;

  Value *Nowhere = nowhere(*Load.getFunction());
  IRBuilder<> Builder(&Load);
  const auto LoadAt = [&](Value *Base, std::int64_t Offset) {
    return Builder.CreateAlignedLoad(
        Load.getType(), Builder.CreatePtrAdd(Base, Builder.getInt64(Offset)),
        Load.getAlign());
  };
  for (Value *Arm : Arms) {
    std::int64_t Offset = 0;
    Value *Base = GetPointerBaseWithConstantOffset(Arm, Offset, Layout);
    auto Location = Table.locate(Arm, Load.getType(), Field);
    const auto *Local = dyn_cast<AllocaInst>(Base);
    const bool IsSafe = Location ||
                        (Local != nullptr && Local->isStaticAlloca()) ||
                        (isa<GlobalVariable>(Base) && isPrivate(Base));
    if (Base == Nowhere || !IsSafe)
      continue;

    Value *Result = Location ? Table.load(*Location, Load.getType(),
                                          Load.getAlign(), /*Always=*/false)
                             : LoadAt(Base, Offset + Field);
    if (any_of(Arms, [&](Value *Other) {
          return Other != Arm && Other != Nowhere;
        })) {
      Value *IsArm = mirror(Choice, Builder.getInt1Ty(), [&](Value *Other) {
        return Builder.getInt1(Other == Arm);
      });
      Value *Others = mirror(Choice, Choice->getType(), [&](Value *Other) {
        return Other == Arm ? Nowhere : Other;
      });
      LoadInst *Rest = LoadAt(Others, Field);
      updateVolatileMark(*Rest);
      Result = Builder.CreateSelect(IsArm, Result, Rest);
    }
    Load.replaceAllUsesWith(Result);
    Load.eraseFromParent();
    return true;
  }
  return false;
}

} // namespace apollo
