#include "Optimise/OpenMPOpt.h"

#include "Optimise/DeviceIterations.h"

#include "llvm/Analysis/LazyCallGraph.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/PassInstrumentation.h"

using namespace llvm;

namespace apollo {
namespace {

bool callsOpenMP(const Function &F) {
  return any_of(instructions(F), [](const Instruction &I) {
    const auto *Call = dyn_cast<CallBase>(&I);
    const StringRef Name =
        Call != nullptr ? Call->getCalledOperand()->getName() : "";
    return Name.starts_with("omp_") || Name.starts_with("__kmpc_") ||
           Name.starts_with("__tgt_");
  });
}

/// On the host, OpenMPOpt only improves calls of the OpenMP runtime.
bool isIdleForOpenMPOpt(const LazyCallGraph::Node &Node) {
  const Function &F = Node.getFunction();
  return F.getName().contains("6apollo") &&
         F.getParent()->getModuleFlag("openmp-device") == nullptr &&
         !callsOpenMP(F);
}

} // namespace

void restrictOpenMPOpt(PassInstrumentationCallbacks &Hooks) {
  Hooks.registerShouldRunOptionalPassCallback([](StringRef Pass, Any Unit) {
    if (Pass == "OpenMPOptPass")
      return !isDeviceCodeWithKernels(*any_cast<const llvm::Module *>(Unit));
    if (Pass != "OpenMPOptCGSCCPass")
      return true;
    const LazyCallGraph::SCC &Group =
        *any_cast<const LazyCallGraph::SCC *>(Unit);
    return !all_of(Group, isIdleForOpenMPOpt) &&
           !isDeviceCodeWithKernels(*Group.begin()->getFunction().getParent());
  });
}

} // namespace apollo
