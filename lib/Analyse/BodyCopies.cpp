#include "Analyse/BodyCopies.h"

#include "IR/Inline.h"
#include "IR/Passes.h"
#include "Normalise/Inputs.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace apollo {
namespace {

constexpr ClosureBytes AllBytes{0, INT64_MAX};

class CopyReader {
public:
  explicit CopyReader(const Function &Copy)
      : Layout(Copy.getDataLayout()), To(Copy.getArg(0)), From(Copy.getArg(1)) {
  }

  void visit(const Instruction &I) {
    if (const auto *Store = dyn_cast<StoreInst>(&I)) {
      const Value *Stored = Store->getValueOperand();
      // A number that differs between copies may pick a slice of any array.
      if (!isFromOriginal(Stored))
        add(Store->getPointerOperand(),
            Stored->getType()->isPointerTy() ? Layout.getPointerSize() : 0);
    } else if (const auto *Bytes = dyn_cast<MemTransferInst>(&I)) {
      const auto *Length = dyn_cast<ConstantInt>(Bytes->getLength());
      if (!isFromOriginal(Bytes->getRawSource()))
        add(Bytes->getRawDest(),
            Length != nullptr ? Length->getZExtValue() : 0);
    } else if (const auto *Call = dyn_cast<CallBase>(&I);
               Call != nullptr && !isa<IntrinsicInst>(Call) &&
               !isMarker(*Call)) {
      for (const auto &[Position, Argument] : enumerate(Call->args()))
        if (Argument->getType()->isPointerTy())
          add(Argument, Call->getParamDereferenceableBytes(Position));
    }
  }

  std::vector<ClosureBytes> Found;

private:
  static SmallVector<const Value *> objectsOf(const Value *Pointer) {
    SmallVector<const Value *> Objects;
    getUnderlyingObjects(Pointer, Objects, nullptr, /*MaxLookup=*/0);
    return Objects;
  }

  /// Such a value is the same in all copies.
  bool isFromOriginal(const Value *Stored) const {
    SetVector<const Value *> Sources;
    Sources.insert(Stored);
    for (std::size_t Next = 0; Next < Sources.size(); ++Next) {
      const Value *Source = Sources[Next];
      if (const auto *Load = dyn_cast<LoadInst>(Source)) {
        if (!readsOriginal(*Load))
          return false;
      } else if (const auto *I = dyn_cast<Instruction>(Source)) {
        if ((I->mayReadOrWriteMemory() && !isa<ConstrainedFPIntrinsic>(I)) ||
            isa<AllocaInst>(I))
          return false;
        Sources.insert(I->value_op_begin(), I->value_op_end());
      } else if (Source == To) {
        return false;
      }
    }
    return true;
  }

  /// A load from anywhere else could come from a pool of buffers, or a counter.
  /// A string reads its length back from the copy, or from a local.
  bool readsOriginal(const LoadInst &Load) const {
    return all_of(
        objectsOf(Load.getPointerOperand()), [&](const Value *Object) {
          return Object == From || (!Load.getType()->isPointerTy() &&
                                    (Object == To || isa<AllocaInst>(Object)));
        });
  }

  /// A size of 0 is one that is not known.
  void add(const Value *Pointer, std::uint64_t Size) {
    if (!is_contained(objectsOf(Pointer), To))
      return;
    std::int64_t Offset = 0;
    const bool IsKnown =
        GetPointerBaseWithConstantOffset(Pointer, Offset, Layout) == To &&
        Size != 0;
    Found.push_back(
        IsKnown ? ClosureBytes{Offset, Offset + static_cast<std::int64_t>(Size)}
                : AllBytes);
  }

  const DataLayout &Layout;
  const Value *To;
  const Value *From;
};

} // namespace

std::vector<ClosureBytes> findPrivatePointers(Function &Copy) {
  inlineEverything(Copy);
  FunctionPasses().run(Copy, "sroa<preserve-cfg>,early-cse,simplifycfg");
  CopyReader Reader(Copy);
  for (const Instruction &I : instructions(Copy))
    Reader.visit(I);
  return std::move(Reader.Found);
}

bool isInThreadsCopy(unsigned Array, const std::vector<Input> &Inputs,
                     const std::vector<ClosureBytes> &PrivatePointers) {
  const Input *In = &Inputs[Array];
  while (In->Parent && In->Parent != Input::Closure)
    In = &Inputs[*In->Parent];
  if (!In->Parent)
    return Array == Input::Closure;
  return any_of(PrivatePointers, [&](ClosureBytes Own) {
    return In->IsIndirect || (Own.Begin <= In->Offset && In->Offset < Own.End);
  });
}

} // namespace apollo
