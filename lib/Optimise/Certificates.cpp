#include "Optimise/Certificates.h"

#include "IR/Inline.h"
#include "IR/LibraryFunctions.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace apollo {
namespace {

/// A call is judged by its callee, if that has a body.
bool mayDependOnThread(const Instruction &I) {
  if (I.isAtomic() || I.isVolatile() ||
      (isa<StoreInst>(I) &&
       isa<GlobalValue>(getUnderlyingObject(I.getOperand(1)))) ||
      any_of(I.operand_values(), [](const Value *Operand) {
        const auto *Global = dyn_cast<GlobalValue>(Operand);
        return Global != nullptr && Global->isThreadLocal();
      }))
    return true;
  const auto *Call = dyn_cast<CallBase>(&I);
  if (Call == nullptr || Call->doesNotReturn())
    return false;
  const Function *Callee = calleeOf(*Call);
  return Callee == nullptr || Callee->isInterposable() ||
         (Callee->isDeclaration() &&
          (!isThreadIndependent(*Call) || callsAnyOf(*Call, {"__atomic_"})));
}

} // namespace

void certifyFunctions(Module &M) {
  if (M.getModuleFlag("openmp-device") != nullptr)
    return;
  SetVector<const Function *> Dependent;
  DenseMap<const Function *, SmallVector<const Function *, 2>> Callers;
  for (const Function &F : M)
    for (const Instruction &I : instructions(F)) {
      if (mayDependOnThread(I)) {
        Dependent.insert(&F);
        break;
      }
      if (const auto *Call = dyn_cast<CallBase>(&I);
          Call != nullptr && !Call->doesNotReturn())
        Callers[calleeOf(*Call)].push_back(&F);
    }
  for (std::size_t Next = 0; Next < Dependent.size(); ++Next)
    for (const Function *Caller : Callers.lookup(Dependent[Next]))
      Dependent.insert(Caller);

  Type *Byte = Type::getInt8Ty(M.getContext());
  for (const Function &F : M) {
    if (F.isDeclaration() || !F.hasExternalLinkage() ||
        Dependent.contains(&F) || F.getName() == "main")
      continue;
    auto *Certificate = cast<GlobalVariable>(
        M.getOrInsertGlobal(certificateOf(F.getName()), Byte));
    Certificate->setLinkage(GlobalValue::ExternalLinkage);
    Certificate->setInitializer(ConstantInt::get(Byte, 1));
    Certificate->setConstant(true);
    Certificate->setVisibility(GlobalValue::HiddenVisibility);
  }
}

} // namespace apollo
