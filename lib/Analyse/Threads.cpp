#include "Analyse/Threads.h"

#include "Analyse/Refuser.h"
#include "Lower/Inline.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace apollo {
namespace {

/// Whether all that becomes of a value is that it is stored to shared memory.
bool isOnlyRecorded(const Instruction &Source) {
  SetVector<const Instruction *> Derived;
  Derived.insert(&Source);
  for (std::size_t Next = 0; Next < Derived.size(); ++Next) {
    for (const User *Use : Derived[Next]->users()) {
      const auto *I = cast<Instruction>(Use);
      if (const auto *Store = dyn_cast<StoreInst>(I)) {
        if (isa<AllocaInst, Argument>(
                getUnderlyingObject(Store->getPointerOperand())))
          return false;
      } else if (I->isTerminator() || I->getType()->isPointerTy() ||
                 (isa<CallBase>(I) && !isa<IntrinsicInst>(I))) {
        return false;
      } else {
        Derived.insert(I);
      }
    }
  }
  return true;
}

/// Null if it is harmless.
const char *dependenceOf(const CallBase &Call) {
  const Function *Callee = calleeOf(Call);
  const StringRef Name = Callee != nullptr ? Callee->getName() : "";
  if (Name == "__kmpc_fork_call")
    return "it has a parallel region of its own";
  if (Name == "__kmpc_threadprivate_cached" ||
      (Call.getIntrinsicID() == Intrinsic::threadlocal_address &&
       !Call.getArgOperand(0)->getName().starts_with("_ZN6apollo")))
    return "it uses a variable that is each thread's own";
  if (is_contained({"omp_get_thread_num", "omp_get_ancestor_thread_num",
                    "pthread_self", "gettid"},
                   Name) &&
      !isOnlyRecorded(Call))
    return "it depends on which thread runs it";
  return nullptr;
}

} // namespace

std::optional<Refusal> findThreadDependence(const Function &F) {
  for (const Instruction &I : instructions(F))
    if (const auto *Call = dyn_cast<CallBase>(&I))
      if (const char *Reason = dependenceOf(*Call))
        return refusalAt(&I, Reason,
                         "do without that, and the loop can be tuned");
  return std::nullopt;
}

} // namespace apollo
