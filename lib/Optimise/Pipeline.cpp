#include "Optimise/Pipeline.h"

#include "Optimise/DeviceIterations.h"
#include "Optimise/Flatten.h"
#include "Optimise/Invariants.h"
#include "Optimise/Lanes.h"
#include "Optimise/Overwrites.h"
#include "Optimise/Rows.h"
#include "Optimise/Stubs.h"
#include "Optimise/Totals.h"

#include "llvm/Passes/PassBuilder.h"
#include "llvm/Transforms/InstCombine/InstCombine.h"

using namespace llvm;

namespace apollo {
namespace {

constexpr unsigned DeepestHoisted = 3;

struct KeepStubsApart : PassInfoMixin<KeepStubsApart> {
  static PreservedAnalyses run(Module &M, ModuleAnalysisManager & /*Known*/) {
    return keepCrowdedStubsApart(M) ? PreservedAnalyses::none()
                                    : PreservedAnalyses::all();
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
    return isApollos(F) ? PreservedAnalyses::none() : PreservedAnalyses::all();
  }
};

/// It runs once helpers are optimised and the rows are in their variants, and
/// before the vectoriser.
struct PrepareRows : PassInfoMixin<PrepareRows> {
  explicit PrepareRows(FunctionPassManager Simplify)
      : Simplify(std::move(Simplify)) {}

  PreservedAnalyses run(Function &F, FunctionAnalysisManager &Known) {
    if (F.hasOptNone() || rowsIn(F, Known).empty())
      return PreservedAnalyses::all();
    const auto Forget = [&] { Known.invalidate(F, PreservedAnalyses::none()); };
    bool Changed = inlineIntoRows(F, Known);
    Forget();
    Changed |= unrollInRows(F, Known);
    Changed |= dropErrnoInRows(F, Known);
    Forget();
    if (Changed)
      Simplify.run(F, Known);
    // What a hoisted pointer leads to is known only once it is simplified.
    for (unsigned Depth = 0;
         Depth < DeepestHoisted && hoistLoadsFromRows(F, Known); ++Depth) {
      Forget();
      Simplify.run(F, Known);
    }
    Forget();
    unmaskOverwritesInRows(F, Known);
    declareRowsParallel(F, Known);
    reorderTotalsInRows(F, Known);
    unmarkRows(F, Known);
    return PreservedAnalyses::none();
  }

  FunctionPassManager Simplify;
};

} // namespace

void addLoopPasses(PassBuilder &Builder) {
  const auto IsForSpeed = [](OptimizationLevel Level) {
    return Level.getSpeedupLevel() >= 2 && !Level.isOptimizingForSize();
  };
  Builder.registerPipelineStartEPCallback([=](ModulePassManager &Passes,
                                              OptimizationLevel Level) {
    if (Level == OptimizationLevel::O0)
      Passes.addPass(createModuleToFunctionPassAdaptor(SimplifyLibdevice()));
    Passes.addPass(OnDeviceKernels<flattenDeviceIterations>());
    if (Level != OptimizationLevel::O0)
      Passes.addPass(KeepStubsApart());
    if (IsForSpeed(Level))
      Passes.addPass(createModuleToFunctionPassAdaptor(MarkRows()));
  });
  Builder.registerOptimizerLastEPCallback(
      [](ModulePassManager &Passes, auto... /*Level*/) {
        Passes.addPass(OnDeviceKernels<hideIndexedObjects>());
      });
  Builder.registerOptimizerEarlyEPCallback(
      [=, &Builder](ModulePassManager &Passes, OptimizationLevel Level,
                    auto... /*Phase*/) {
        if (IsForSpeed(Level))
          Passes.addPass(createModuleToFunctionPassAdaptor(
              PrepareRows(Builder.buildFunctionSimplificationPipeline(
                  Level, ThinOrFullLTOPhase::None))));
      });
}

} // namespace apollo
