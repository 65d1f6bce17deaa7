#include "Emit/HostVariants.h"

#include "Emit/Images.h"
#include "Emit/Objects.h"
#include "Emit/Reductions.h"

using namespace llvm;

namespace apollo {
namespace {

/// Scratch space that is a thread's own, the lanes would share. A complete
/// analysis has seen none, and nothing that throws.
bool sharesNothing(const Footprint &Data) {
  return Data.IsComplete && Data.CanCopyBody;
}

/// The innermost loop of the simd variants.
std::string rowOf(const KernelPlan &Plan) {
  const Footprint &Data = Plan.Data;
  // The lanes would also share a total that is looked up by thread.
  const bool AreTotalsLocal = !Data.HasReducers || Plan.ReducesLocally ||
                              (Plan.Raja && totalsOf(Data.Inputs).empty());
  // Apollo's own policies promise what the analysis could not show.
  const bool IsPromised = Plan.SuitsSimd && !Plan.Raja;
  if (!AreTotalsLocal || !(sharesNothing(Data) || IsPromised))
    return "Flattened";
  return Plan.SuitsSimd ? "InLanes" : "InLanesIfFaster";
}

/// The types of the serial, SIMD and threaded loops.
std::array<std::string, 3> hostLoopsOf(const KernelPlan &Plan,
                                       bool HasObjects) {
  const std::string Row = rowOf(Plan);
  const std::string End = HasObjects ? ", Objects>" : ">";
  if (Plan.Raja) {
    std::string Rest = End;
    if (hasLocatedTotals(Plan))
      Rest = HasObjects ? ", Objects, Located>" : ", NoObjects, Located>";
    return {"Privately<InOrder" + Rest, "Privately<" + Row + Rest, ""};
  }
  if (Plan.ReducesLocally) {
    const std::string Simd = "Reducing<Plan, " + Row + End;
    return {"Reducing<Plan, InOrder" + End, Simd, "InParts<" + Simd + ">"};
  }
  const std::string Use =
      Plan.Data.CanCopyBody ? "BodyUse::copied" : "BodyUse::shared";
  const bool ThreadsUseLanes = sharesNothing(Plan.Data) &&
                               !Plan.Data.HasReducers && !Plan.Data.NestsLoops;
  // A serial loop may change its body through another name.
  return {"Serial<" + (Plan.Has.Omp ? Use : "BodyUse::shared") + End,
          "Simd<" + Use + ", " + Row + End,
          ThreadsUseLanes
              ? "InParts<Simd<" + Use + ", InLanesIfFaster" + End + ">"
              : "Threads<" + Use + ">"};
}

} // namespace

void emitHostVariants(const KernelPlan &Plan, raw_ostream &Out) {
  const auto [Seq, Simd, Omp] = hostLoopsOf(Plan, emitObjects(Plan, Out));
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
