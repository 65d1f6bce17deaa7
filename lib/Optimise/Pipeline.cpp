#include "Optimise/Pipeline.h"

#include "Optimise/Flatten.h"
#include "Optimise/Lanes.h"
#include "Optimise/Rows.h"
#include "Optimise/Totals.h"

#include "llvm/Passes/PassBuilder.h"

using namespace llvm;

namespace apollo {
namespace {

struct MarkRows : PassInfoMixin<MarkRows> {
  static PreservedAnalyses run(Function &F, FunctionAnalysisManager &Known) {
    markRow(F, Known);
    return PreservedAnalyses::all();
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
  Builder.registerPipelineStartEPCallback(
      [=](ModulePassManager &Passes, OptimizationLevel Level) {
        if (IsForSpeed(Level))
          Passes.addPass(createModuleToFunctionPassAdaptor(MarkRows()));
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
