#include "Optimise/Internalise.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/IR/InstrTypes.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace apollo {

void internalisePlanCallers(Module &M) {
  SetVector<Function *> OnTheWay;
  for (Function &F : M)
    if (F.getName().starts_with("_ZN6apollo6detail12_GLOBAL__N_17PlannedI"))
      OnTheWay.insert(&F);
  for (std::size_t Next = 0; Next < OnTheWay.size(); ++Next) {
    Function &F = *OnTheWay[Next];
    // All files must agree on an address.
    if (F.hasLinkOnceODRLinkage() && !F.hasAddressTaken()) {
      F.setComdat(nullptr);
      F.setLinkage(GlobalValue::InternalLinkage);
    }
    if (F.hasLocalLinkage())
      for (User *Mention : F.users())
        if (auto *Call = dyn_cast<CallBase>(Mention))
          OnTheWay.insert(Call->getCaller());
  }
}

} // namespace apollo
