#include "FrontEnd/Forall/Bounds.h"

#include "Discover/Lookup.h"

#include "clang/AST/GlobalDecl.h"
#include "clang/CodeGen/ModuleBuilder.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"

using namespace clang;

namespace apollo {
namespace {

bool allCalls(const llvm::Function *Callee,
              bool (*Holds)(const llvm::CallBase &)) {
  return Callee != nullptr && !Callee->use_empty() &&
         llvm::all_of(Callee->uses(), [&](const llvm::Use &Mention) {
           const auto *Call = dyn_cast<llvm::CallBase>(Mention.getUser());
           return Call != nullptr && Call->isCallee(&Mention) && Holds(*Call);
         });
}

bool givesOneIteration(const llvm::CallBase &Forall) {
  if (Forall.arg_size() != 3)
    return false;
  const auto *Begin = dyn_cast<llvm::ConstantInt>(Forall.getArgOperand(0));
  const auto *End = dyn_cast<llvm::ConstantInt>(Forall.getArgOperand(1));
  return Begin != nullptr && End != nullptr && !Begin->isNegative() &&
         !End->isNegative() && End->getZExtValue() - Begin->getZExtValue() == 1;
}

} // namespace

bool hasOneIteration(const Kernel &K, CodeGenerator &Generator) {
  if (K.Iteration == nullptr)
    return false;
  const auto *Run = lookUp<FunctionDecl>(K.Iteration->getParent(), "run");
  return allCalls(
      Generator.GetModule()->getFunction(Generator.GetMangledName(Run)),
      [](const llvm::CallBase &Launch) {
        return Launch.getFunction()->getName().starts_with(
                   "_ZN6apollo6forallI") &&
               allCalls(Launch.getFunction(), givesOneIteration);
      });
}

} // namespace apollo
