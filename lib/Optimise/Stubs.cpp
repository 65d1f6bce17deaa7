#include "Optimise/Stubs.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/SmallPtrSet.h"
#include "llvm/IR/InstrTypes.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace apollo {
namespace {

constexpr unsigned MostStubsInFunction = 50;

bool isTunedStub(const Function &F) {
  return F.getName().starts_with(
      "_ZN6apollo6detail12_GLOBAL__N_114dispatch_tunedI");
}

Function *onlyCallerOf(Function &F) {
  Function *Caller = nullptr;
  for (const Use &Mention : F.uses()) {
    auto *Call = dyn_cast<CallBase>(Mention.getUser());
    if (Call == nullptr || !Call->isCallee(&Mention))
      continue;
    if (Caller != nullptr)
      return nullptr;
    Caller = Call->getCaller();
  }
  return Caller;
}

/// The function that its code is likely to end up in.
const Function *destinationOf(Function &Stub) {
  SmallPtrSet<const Function *, 8> Seen;
  Function *Home = &Stub;
  while (Home->isDiscardableIfUnused() &&
         !Home->hasFnAttribute(Attribute::NoInline) &&
         Seen.insert(Home).second) {
    Function *Caller = onlyCallerOf(*Home);
    if (Caller == nullptr)
      break;
    Home = Caller;
  }
  return Home;
}

} // namespace

void limitStubInlining(Module &M) {
  DenseMap<const Function *, SmallVector<Function *>> StubsByDestination;
  for (Function &F : M)
    if (isTunedStub(F))
      StubsByDestination[destinationOf(F)].push_back(&F);

  for (const auto &[Home, Stubs] : StubsByDestination) {
    if (Stubs.size() <= MostStubsInFunction)
      continue;
    for (Function *Stub : Stubs)
      Stub->addFnAttr(Attribute::NoInline);
  }
}

} // namespace apollo
