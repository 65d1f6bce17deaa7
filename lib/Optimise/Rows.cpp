#include "Optimise/Rows.h"

#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Transforms/Utils/LoopUtils.h"

using namespace llvm;

namespace apollo {
namespace {

constexpr const char *RowMark = "apollo.row";
constexpr const char *IndependentMark = "apollo.row.independent";
constexpr const char *ForcedMark = "apollo.row.forced";

/// Whether it is `apollo::detail::Row::run`.
bool isRunOf(StringRef Row, const Function &F) {
  StringRef Name = F.getName();
  return Name.consume_front("_ZN6apollo6detail") &&
         Name.consume_front(std::to_string(Row.size())) &&
         Name.consume_front(Row) && Name.starts_with("3runI");
}

bool isRow(const Loop *L) { return getBooleanLoopAttribute(L, RowMark); }

} // namespace

bool isApollos(const Function &F) {
  return F.getName().starts_with("_ZN6apollo6detail");
}

void markRow(Function &F, FunctionAnalysisManager &Known) {
  const bool IsForced = isRunOf("InLanes", F);
  const bool IsIndependent = IsForced || isRunOf("InLanesIfFaster", F);
  if (F.isDeclaration() || !(IsIndependent || isRunOf("Flattened", F)))
    return;
  for (Loop *Row : Known.getResult<LoopAnalysis>(F)) {
    addStringMetadataToLoop(Row, RowMark, 1);
    if (IsIndependent)
      addStringMetadataToLoop(Row, IndependentMark, 1);
    if (IsForced)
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
  if (!isApollos(F))
    return Rows;
  for (Loop *L : Known.getResult<LoopAnalysis>(F).getLoopsInPreorder())
    if (isRow(L) && none_of(Rows, [&](Loop *Row) { return Row->contains(L); }))
      Rows.push_back(L);
  return Rows;
}

bool isIndependent(const Loop &Row) {
  return getBooleanLoopAttribute(&Row, IndependentMark);
}

bool wantsLanesAtAnyCost(const Loop &Row) {
  return getBooleanLoopAttribute(&Row, ForcedMark);
}

} // namespace apollo
