#include "Discover/NestedKernels.h"

#include "clang/AST/DeclCXX.h"
#include "clang/AST/GlobalDecl.h"
#include "clang/CodeGen/ModuleBuilder.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"

using namespace clang;

namespace apollo {
namespace {

/// A named lambda may also be called as a plain function.
bool isOnlyCalledByLoops(const CXXMethodDecl &Operator,
                         CodeGenerator &Generator) {
  const llvm::Function *Body =
      Generator.GetModule()->getFunction(Generator.GetMangledName(&Operator));
  return Body != nullptr && !Body->use_empty() &&
         llvm::all_of(Body->users(), [](const llvm::User *Use) {
           const auto *Call = dyn_cast<llvm::CallBase>(Use);
           return Call != nullptr && Call->getFunction()->getName().starts_with(
                                         "_ZN6apollo6detail7iterateI");
         });
}

} // namespace

bool isEnclosed(const Kernel &K, CodeGenerator &Generator) {
  const CXXRecordDecl *Record = K.Body->getAsCXXRecordDecl();
  if (Record == nullptr || !Record->isLambda())
    return false;
  const auto *Around = dyn_cast<CXXMethodDecl>(Record->getDeclContext());
  return Around != nullptr && Around->getParent()->isLambda() &&
         !Around->isDependentContext() &&
         isOnlyCalledByLoops(*Around, Generator);
}

} // namespace apollo
