#include "Analyse/Copies.h"

#include "Analyse/Inputs.h"
#include "Lower/Inline.h"
#include "Lower/Passes.h"

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"

#include <limits>

using namespace llvm;

namespace apollo {
namespace {

constexpr ClosureBytes AllBytes{0, std::numeric_limits<std::int64_t>::max()};

class CopyReader {
public:
  explicit CopyReader(const Function &Copy)
      : Layout(Copy.getDataLayout()), To(Copy.getArg(0)), From(Copy.getArg(1)) {
  }

  void visit(const Instruction &I) {
    if (const auto *Store = dyn_cast<StoreInst>(&I)) {
      const Value *Stored = Store->getValueOperand();
      if (Stored->getType()->isPointerTy() && !isFromOriginal(Stored))
        add(Store->getPointerOperand(), Layout.getPointerSize());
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
    return all_of(objectsOf(Stored), [&](const Value *Object) {
      const auto *Load = dyn_cast<LoadInst>(Object);
      if (Load == nullptr)
        return Object == From || isa<Constant>(Object);
      // A load from anywhere else could come from a pool of buffers.
      return all_of(objectsOf(Load->getPointerOperand()),
                    [&](const Value *Source) { return Source == From; });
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

std::vector<ClosureBytes> findOwnPointers(Function &Copy) {
  inlineEverything(Copy);
  FunctionPasses().run(Copy, "sroa<preserve-cfg>,early-cse,simplifycfg");
  CopyReader Reader(Copy);
  for (const Instruction &I : instructions(Copy))
    Reader.visit(I);
  return std::move(Reader.Found);
}

bool isInThreadsCopy(const Site &S, const std::vector<Input> &Inputs,
                     const std::vector<ClosureBytes> &OwnPointers) {
  const Input *In = &Inputs[S.Array];
  while (In->Parent && In->Parent != Input::Closure)
    In = &Inputs[*In->Parent];
  if (!In->Parent)
    return S.Array == Input::Closure;
  return any_of(OwnPointers, [&](ClosureBytes Own) {
    return In->IsIndirect || (Own.Begin <= In->Offset && In->Offset < Own.End);
  });
}

} // namespace apollo
