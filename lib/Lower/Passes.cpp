#include "Lower/Passes.h"

#include "Optimise/DeviceIterations.h"

#include "llvm/IR/InstIterator.h"
#include "llvm/Passes/PassBuilder.h"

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

struct FunctionPasses::Managers {
  explicit Managers(TargetMachine *Machine = nullptr,
                    const PipelineTuningOptions &Tuning = {})
      : Builder(Machine, Tuning) {
    Builder.registerModuleAnalyses(Modules);
    Builder.registerCGSCCAnalyses(CallGraphs);
    Builder.registerFunctionAnalyses(Functions);
    Builder.registerLoopAnalyses(Loops);
    Builder.crossRegisterProxies(Loops, Functions, CallGraphs, Modules);
  }

  PassBuilder Builder;
  LoopAnalysisManager Loops;
  FunctionAnalysisManager Functions;
  CGSCCAnalysisManager CallGraphs;
  ModuleAnalysisManager Modules;
};

FunctionPasses::FunctionPasses() : State(std::make_unique<Managers>()) {}
FunctionPasses::~FunctionPasses() = default;

bool FunctionPasses::run(Function &F, StringRef Pipeline) {
  FunctionPassManager Passes;
  cantFail(State->Builder.parsePassPipeline(Passes, Pipeline));
  const unsigned Before = F.getInstructionCount();
  const std::size_t BlocksBefore = F.size();
  Passes.run(F, State->Functions);
  // The caller edits the function between runs.
  State->Functions.clear();
  return F.getInstructionCount() != Before || F.size() != BlocksBefore;
}

void optimiseAsScalarCode(llvm::Module &M, TargetMachine &Machine) {
  PipelineTuningOptions Tuning;
  Tuning.LoopUnrolling = false;
  Tuning.LoopInterleaving = false;
  Tuning.LoopVectorization = false;
  Tuning.SLPVectorization = false;
  FunctionPasses::Managers State(&Machine, Tuning);
  State.Builder.buildPerModuleDefaultPipeline(OptimizationLevel::O2)
      .run(M, State.Modules);
}

void restrictOpenMPOpt(PassBuilder &Builder) {
  PassInstrumentationCallbacks *Hooks =
      Builder.getPassInstrumentationCallbacks();
  if (Hooks == nullptr)
    return;
  Hooks->registerShouldRunOptionalPassCallback([](StringRef Pass, Any Unit) {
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
