#include "Emit/HostVariants.h"

#include "Emit/Images.h"
#include "Emit/Reductions.h"

using namespace llvm;

namespace apollo {
namespace {

/// The innermost loop of the simd variants.
std::string rowOf(const KernelPlan &Plan) {
  const Footprint &Data = Plan.Data;
  // Scratch space that is a thread's own, the lanes would share. A complete
  // analysis has seen none.
  const bool SharesNothing = Data.IsComplete && Data.CanCopyBody;
  if (!Data.HasReducers) {
    if (Plan.SuitsSimd && (SharesNothing || !Plan.Raja))
      return "InLanes";
    return SharesNothing ? "InLanesIfFaster" : "Flattened";
  }
  // So they would a total that is looked up by thread.
  const bool AreTotalsLocal =
      Plan.ReducesLocally || (Plan.Raja && totalsOf(Data.Inputs).empty());
  if (!SharesNothing || !AreTotalsLocal)
    return "Flattened";
  return Plan.SuitsSimd ? "InLanesIfSafe" : "InLanesIfFaster";
}

/// The types of the serial, SIMD and threaded loops.
std::array<std::string, 3> hostLoopsOf(const KernelPlan &Plan) {
  const std::string Row = rowOf(Plan);
  if (Plan.Raja) {
    const std::string End = hasLocatedTotals(Plan) ? ", Located>" : ">";
    return {"Privately<InOrder" + End, "Privately<" + Row + End, ""};
  }
  if (Plan.ReducesLocally) {
    const std::string Simd = "Reducing<Plan, " + Row + ">";
    return {"Reducing<Plan, InOrder>", Simd, "InParts<" + Simd + ">"};
  }
  const std::string Use =
      Plan.Data.CanCopyBody ? "BodyUse::copied" : "BodyUse::shared";
  // A serial loop may change its body through another name.
  return {"Serial<" + (Plan.Has.Omp ? Use : "BodyUse::shared") + ">",
          "Simd<" + Use + ", " + Row + ">", "Threads<" + Use + ">"};
}

} // namespace

void emitHostVariants(const KernelPlan &Plan, raw_ostream &Out) {
  const auto [Seq, Simd, Omp] = hostLoopsOf(Plan);
  if (Plan.Has.Seq)
    Out << "  using seq = " << Seq << ";\n";
  if (Plan.Has.Simd)
    Out << "  using simd = " << Simd << ";\n";
  if (Plan.Runs != Policy::Tuned) {
    if (Plan.Has.Omp)
      Out << "  using omp = " << Omp << ";\n";
  } else if (Plan.Has.Simd) {
    Out << "  using avx2 = Avx2<simd>;\n"
        << "  using avx512 = Avx512<simd, Fusable::"
        << (Plan.IsFusable ? "yes" : "no") << ">;\n";
  } else {
    Out << "  using simd = Absent;\n  using avx2 = Absent;\n"
        << "  using avx512 = Absent;\n";
  }
}

} // namespace apollo
