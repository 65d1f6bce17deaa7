#include "IR/Passes.h"

#include "llvm/Passes/PassBuilder.h"

using namespace llvm;

namespace apollo {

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

} // namespace apollo
