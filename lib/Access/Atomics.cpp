#include "Access/Atomics.h"

#include "Optimise/PrivateCopies.h"

#include "llvm/ADT/SmallPtrSet.h"
#include "llvm/IR/DataLayout.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"

#include <set>

using namespace llvm;

namespace apollo {
namespace {

using AtomicUse = Input::AtomicUse;

AtomicUse atomicUseOf(const Instruction &I) {
  const auto *Update = dyn_cast<AtomicRMWInst>(&I);
  // With `out[atomic_add(count, 1)]`, the host could take the same number.
  if (Update == nullptr || !Update->use_empty())
    return AtomicUse::Other;
  switch (Update->getOperation()) {
  case AtomicRMWInst::Add:
  case AtomicRMWInst::Sub:
    return AtomicUse::Add;
  case AtomicRMWInst::FAdd:
  case AtomicRMWInst::FSub:
    return I.getType()->isFloatTy() || I.getType()->isDoubleTy()
               ? AtomicUse::RealAdd
               : AtomicUse::Other;
  default:
    return AtomicUse::Other;
  }
}

} // namespace

void classifyAtomics(const std::vector<Site> &Sites,
                     std::vector<Input> &Inputs) {
  for (const Site &S : Sites) {
    if (!S.At->isAtomic())
      continue;
    Input &Array = Inputs[S.Array];
    const AtomicUse How = atomicUseOf(*S.At);
    const auto Size = static_cast<unsigned>(S.Size->constant().value_or(1));
    const bool IsLikeOthers =
        Array.Atomics == AtomicUse::None ||
        (Array.Atomics == How && Array.AtomicSize == Size);
    Array.Atomics = IsLikeOthers ? How : AtomicUse::Other;
    Array.AtomicSize = std::max(Array.AtomicSize, Size);
  }
  // The change that a plain store makes is no sum.
  for (const Site &S : Sites)
    if (S.Kind != Use::Read && !S.At->isAtomic() &&
        Inputs[S.Array].Atomics != AtomicUse::None)
      Inputs[S.Array].Atomics = AtomicUse::Other;
}

bool hasOnlyBlindSums(const Function &Iteration,
                      const std::vector<Site> &Sites) {
  std::set<unsigned> Arrays;
  SmallPtrSet<const Instruction *, 8> Located;
  for (const Site &S : Sites) {
    if (!S.At->isAtomic())
      continue;
    Arrays.insert(S.Array);
    Located.insert(S.At);
  }
  return !Arrays.empty() && Arrays.count(Input::Closure) == 0 &&
         all_of(instructions(Iteration),
                [&](const Instruction &I) {
                  return !I.isAtomic() ||
                         (isBlindSum(I) && Located.contains(&I));
                }) &&
         none_of(Sites, [&](const Site &S) {
           return !S.At->isAtomic() && Arrays.count(S.Array) != 0;
         });
}

} // namespace apollo
