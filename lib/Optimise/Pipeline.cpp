#include "Optimise/Pipeline.h"

#include "Optimise/Certificates.h"
#include "Optimise/DeviceIterations.h"
#include "Optimise/Internalise.h"
#include "Optimise/Invariants.h"
#include "Optimise/Lanes.h"
#include "Optimise/MaskedStores.h"
#include "Optimise/OpenMPOpt.h"
#include "Optimise/PrivateCopies.h"
#include "Optimise/Rounding.h"
#include "Optimise/Rows.h"
#include "Optimise/SharedIterations.h"
#include "Optimise/Stubs.h"

#include "llvm/Passes/PassBuilder.h"
#include "llvm/Transforms/InstCombine/InstCombine.h"

using namespace llvm;

namespace apollo {
namespace {

constexpr unsigned DeepestHoisted = 3;

struct LimitInlining : PassInfoMixin<LimitInlining> {
  static PreservedAnalyses run(Module &M, ModuleAnalysisManager & /*Known*/) {
    limitStubInlining(M);
    deferIterationInlining(M);
    return PreservedAnalyses::none();
  }
};

/// It is there to keep results right, so it runs at every level.
template <void (*Step)(Module &)>
struct OnDeviceKernels : PassInfoMixin<OnDeviceKernels<Step>> {
  static PreservedAnalyses run(Module &M, ModuleAnalysisManager & /*Known*/) {
    if (!isDeviceCodeWithKernels(M))
      return PreservedAnalyses::all();
    Step(M);
    return PreservedAnalyses::none();
  }
  static bool isRequired() { return true; }
};

struct InternalisePlanCallers : PassInfoMixin<InternalisePlanCallers> {
  static PreservedAnalyses run(Module &M, ModuleAnalysisManager & /*Known*/) {
    internalisePlanCallers(M);
    return PreservedAnalyses::none();
  }
  static bool isRequired() { return true; }
};

struct CertifyFunctions : PassInfoMixin<CertifyFunctions> {
  static PreservedAnalyses run(Module &M, ModuleAnalysisManager & /*Known*/) {
    certifyFunctions(M);
    return PreservedAnalyses::all();
  }
  static bool isRequired() { return true; }
};

/// Clang gives a device the accessor of a threadprivate variable, but not the
/// variable, and so the device's link fails.
struct DropThreadLocalWrappers : PassInfoMixin<DropThreadLocalWrappers> {
  static PreservedAnalyses run(Module &M, ModuleAnalysisManager & /*Known*/) {
    if (M.getModuleFlag("openmp-device") == nullptr)
      return PreservedAnalyses::all();
    for (Function &F : make_early_inc_range(M))
      if (F.getName().starts_with("_ZTW") && F.use_empty())
        F.eraseFromParent();
    return PreservedAnalyses::none();
  }
  static bool isRequired() { return true; }
};

/// NVIDIA's maths library counts on being simplified once it is linked in.
struct SimplifyLibdevice : PassInfoMixin<SimplifyLibdevice> {
  static PreservedAnalyses run(Function &F, FunctionAnalysisManager &Known) {
    return F.getName().starts_with("__nv_") ? InstCombinePass().run(F, Known)
                                            : PreservedAnalyses::all();
  }
};

struct MarkRows : PassInfoMixin<MarkRows> {
  static PreservedAnalyses run(Function &F, FunctionAnalysisManager &Known) {
    markRow(F, Known);
    assumeNotedObjects(F, Known);
    return isApolloFunction(F) ? PreservedAnalyses::none()
                               : PreservedAnalyses::all();
  }
};

/// It runs once helpers are optimised and the rows are in their variants, and
/// before the vectoriser.
class PrepareVariants : public PassInfoMixin<PrepareVariants> {
public:
  PrepareVariants(FunctionPassManager Simplify, bool IsForSpeed)
      : Simplify(std::move(Simplify)), IsForSpeed(IsForSpeed) {}

  PreservedAnalyses run(Module &M, ModuleAnalysisManager &OfModule) {
    if (none_of(M, isSharedIteration))
      return PreservedAnalyses::all();
    FunctionAnalysisManager &Known =
        OfModule.getResult<FunctionAnalysisManagerModuleProxy>(M).getManager();
    const SetVector<Function *> Helpers = localHelpersIn(M);
    for (Function &F : M)
      if (isSharedIteration(F))
        prepareIteration(F, Known);
    for (Function &F : M)
      if (isApolloFunction(F) && inlineIterations(F))
        prepareRows(F, Known);
    for (Function &F : make_early_inc_range(M))
      if (isSharedIteration(F) && F.use_empty()) {
        Known.clear(F, F.getName());
        F.eraseFromParent();
      }
    if (IsForSpeed)
      restoreLoopsAsWritten(Helpers.getArrayRef(), Known);
    return PreservedAnalyses::none();
  }

private:
  static void forget(Function &F, FunctionAnalysisManager &Known) {
    Known.invalidate(F, PreservedAnalyses::none());
  }

  void simplify(Function &F, FunctionAnalysisManager &Known) {
    forget(F, Known);
    Simplify.run(F, Known);
  }

  void prepareIteration(Function &F, FunctionAnalysisManager &Known) {
    if (IsForSpeed && inlineHelpers(F, Known))
      simplify(F, Known);
    fixRounding(F, Known);
    forget(F, Known);
    if (IsForSpeed && unrollShortLoops(F, Known))
      simplify(F, Known);
    markBlindSums(F);
  }

  void prepareRows(Function &F, FunctionAnalysisManager &Known) {
    usePrivateCopies(F);
    if (IsForSpeed)
      inlineCallsOnLocals(F, Known);
    simplify(F, Known);
    if (dropErrnoInRows(F, Known))
      simplify(F, Known);
    // What a hoisted pointer leads to is known only once it is simplified.
    for (unsigned Depth = 0;
         Depth < DeepestHoisted && hoistLoadsFromRows(F, Known); ++Depth)
      simplify(F, Known);
    forget(F, Known);
    unmaskOverwritesInRows(F, Known);
    declareRowsParallel(F, Known);
    unmarkRows(F, Known);
  }

  /// Without this, they would be slower than in a stock build.
  void restoreLoopsAsWritten(ArrayRef<Function *> Helpers,
                             FunctionAnalysisManager &Known) {
    SetVector<Function *> Changed;
    for (Function *Helper : Helpers)
      if (Function *Caller = inlineLastCall(*Helper, Known)) {
        forget(*Caller, Known);
        Changed.insert(Caller);
        Changed.remove(Helper);
        Known.clear(*Helper, Helper->getName());
        Helper->eraseFromParent();
      }
    for (Function *Caller : Changed)
      simplify(*Caller, Known);
  }

  FunctionPassManager Simplify;
  bool IsForSpeed;
};

} // namespace

void extendOptimiser(PassBuilder &Builder) {
  if (auto *Hooks = Builder.getPassInstrumentationCallbacks()) {
    restrictOpenMPOpt(*Hooks);
    silenceVariants(*Hooks);
  }
  const auto IsForSpeed = [](OptimizationLevel Level) {
    return Level.getSpeedupLevel() >= 2 && !Level.isOptimizingForSize();
  };
  Builder.registerPipelineStartEPCallback([=](ModulePassManager &Passes,
                                              OptimizationLevel Level) {
    if (Level == OptimizationLevel::O0)
      Passes.addPass(createModuleToFunctionPassAdaptor(SimplifyLibdevice()));
    Passes.addPass(InternalisePlanCallers());
    Passes.addPass(DropThreadLocalWrappers());
    Passes.addPass(OnDeviceKernels<flattenDeviceIterations>());
    if (Level != OptimizationLevel::O0)
      Passes.addPass(LimitInlining());
    if (IsForSpeed(Level))
      Passes.addPass(createModuleToFunctionPassAdaptor(MarkRows()));
  });
  Builder.registerOptimizerLastEPCallback(
      [](ModulePassManager &Passes, auto... /*Level*/) {
        Passes.addPass(OnDeviceKernels<hideIndexedObjects>());
        Passes.addPass(CertifyFunctions());
      });
  Builder.registerOptimizerEarlyEPCallback(
      [=, &Builder](ModulePassManager &Passes, OptimizationLevel Level,
                    auto... /*Phase*/) {
        if (Level != OptimizationLevel::O0)
          Passes.addPass(
              PrepareVariants(Builder.buildFunctionSimplificationPipeline(
                                  Level, ThinOrFullLTOPhase::None),
                              IsForSpeed(Level)));
      });
}

} // namespace apollo
