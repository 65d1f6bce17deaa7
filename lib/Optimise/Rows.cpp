#include "Optimise/Rows.h"

#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/PassInstrumentation.h"
#include "llvm/Transforms/Utils/LoopUtils.h"

using namespace llvm;

namespace apollo {
namespace {

constexpr const char *RowMark = "apollo.row";
constexpr const char *ForcedMark = "apollo.row.forced";

/// As `detail::Lanes`.
enum class Lanes : std::uint8_t { Never, IfSafe, IfFaster, Always };

/// `Never` unless it is `detail::Row::run`.
Lanes lanesOf(const Function &F) {
  StringRef Name = F.getName();
  unsigned Number = 0;
  return Name.consume_front("_ZN6apollo6detail3RowILNS0_5LanesE") &&
                 !Name.consumeInteger(10, Number) && Name.starts_with("EE3runI")
             ? static_cast<Lanes>(Number)
             : Lanes::Never;
}

bool isRow(const Loop *L) { return getBooleanLoopAttribute(L, RowMark); }

} // namespace

bool isApolloFunction(const Function &F) {
  return F.getName().starts_with("_ZN6apollo6detail");
}

void markRow(Function &F, FunctionAnalysisManager &Known) {
  const Lanes Allowed = lanesOf(F);
  if (F.isDeclaration() || Allowed < Lanes::IfFaster)
    return;
  for (Loop *Row : Known.getResult<LoopAnalysis>(F)) {
    addStringMetadataToLoop(Row, RowMark, 1);
    if (Allowed == Lanes::Always)
      addStringMetadataToLoop(Row, ForcedMark, 1);
  }
}

void unmarkRows(Function &F, FunctionAnalysisManager &Known) {
  for (Loop *L : Known.getResult<LoopAnalysis>(F).getLoopsInPreorder())
    if (isRow(L))
      L->setLoopID(makePostTransformationMetadata(
          F.getContext(), L->getLoopID(), {RowMark}, {}));
}

SmallVector<Loop *> rowsIn(Function &F, FunctionAnalysisManager &Known) {
  SmallVector<Loop *> Rows;
  if (!isApolloFunction(F))
    return Rows;
  for (Loop *L : Known.getResult<LoopAnalysis>(F).getLoopsInPreorder())
    if (isRow(L) && none_of(Rows, [&](Loop *Row) { return Row->contains(L); }))
      Rows.push_back(L);
  return Rows;
}

bool wantsLanesAtAnyCost(const Loop &Row) {
  return getBooleanLoopAttribute(&Row, ForcedMark);
}

void silenceVariants(PassInstrumentationCallbacks &Hooks) {
  Hooks.registerShouldRunOptionalPassCallback([](StringRef Pass, Any Unit) {
    return Pass != "WarnMissedTransformationsPass" ||
           !isApolloFunction(*any_cast<const Function *>(Unit));
  });
}

} // namespace apollo
