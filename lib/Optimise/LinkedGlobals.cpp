#include "Optimise/LinkedGlobals.h"

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/ReplaceConstant.h"

using namespace llvm;

namespace apollo {
namespace {

/// Null unless it is a link, and something names its global directly.
GlobalVariable *globalBehind(GlobalVariable &Link) {
  StringRef Name = Link.getName();
  if (!Name.consume_back("_decl_tgt_ref_ptr"))
    return nullptr;
  GlobalVariable *Global = Link.getParent()->getNamedGlobal(Name);
  // One that is not visible to other files is followed by its file's number.
  if (Global == nullptr && Name.starts_with("_Z"))
    Global = Link.getParent()->getNamedGlobal(Name.rsplit('_').first);
  return Global != nullptr && Global->isDeclaration() ? Global : nullptr;
}

} // namespace

void linkFoldedGlobals(Module &M) {
  for (GlobalVariable &Link : M.globals()) {
    GlobalVariable *Global = globalBehind(Link);
    if (Global == nullptr)
      continue;
    convertUsersOfConstantsToInstructions(Global);
    DenseMap<Function *, Value *> Addresses;
    for (llvm::Use &Mention : make_early_inc_range(Global->uses())) {
      auto *User = dyn_cast<Instruction>(Mention.getUser());
      if (User == nullptr)
        continue;
      Value *&Address = Addresses[User->getFunction()];
      if (Address == nullptr) {
        IRBuilder<> Builder(&*User->getFunction()
                                  ->getEntryBlock()
                                  .getFirstNonPHIOrDbgOrAlloca());
        Address = Builder.CreatePointerBitCastOrAddrSpaceCast(
            Builder.CreateLoad(Link.getValueType(), &Link), Global->getType());
      }
      Mention.set(Address);
    }
  }
}

bool isNoteOfGlobal(const Function &Callee) {
  return Callee.getName().starts_with("_ZN6apollo6detail11note_globalE");
}

void relocateGlobal(CallBase &Note) {
  if (auto *Linked = dyn_cast<LoadInst>(Note.getArgOperand(0))) {
    const Value *Link = Linked->getPointerOperand();
    Value *Address = IRBuilder<>(&Note).CreateIntToPtr(Note.getArgOperand(1),
                                                       Linked->getType());
    for (Instruction &I : make_early_inc_range(instructions(Note.getCaller())))
      if (auto *Load = dyn_cast<LoadInst>(&I);
          Load != nullptr && Load->getPointerOperand() == Link) {
        Load->replaceAllUsesWith(Address);
        Load->eraseFromParent();
      }
  }
  Note.eraseFromParent();
}

} // namespace apollo
