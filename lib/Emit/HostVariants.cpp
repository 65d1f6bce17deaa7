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

/// What lets the simd variants use vector lanes.
const char *lanesOf(const KernelPlan &Plan) {
  const Footprint &Data = Plan.Data;
  // The lanes would also share a total that is looked up by thread.
  const bool AreTotalsLocal =
      !Data.HasReducers || Plan.ReducesLocally ||
      (Plan.Contract.CopiesBody && totalsOf(Data.Inputs).empty());
  const bool IsPromised = Plan.SuitsSimd && Plan.Contract.AllowsLanes;
  if (!AreTotalsLocal || Data.UsesScratchSpace ||
      !(sharesNothing(Data) || IsPromised))
    return "if_safe";
  return Plan.SuitsSimd && Plan.Has.Simd ? "always" : "if_faster";
}

/// The type of the loop around a row.
std::string loopOf(const KernelPlan &Plan, const std::string &Row) {
  if (Plan.Contract.CopiesBody)
    return "Firstprivate<Plan, " + Row + ", Objects>";
  if (Plan.ReducesLocally)
    return "Reducing<Plan, " + Row + ", Objects>";
  // A serial loop may change its body through another name.
  if (Row == "InOrder")
    return "Serial<>";
  return std::string("InRows<BodyUse::") +
         (Plan.Data.CanCopyBody ? "copied, " : "shared, ") + Row + ", Objects>";
}

} // namespace

void emitHostVariants(const KernelPlan &Plan, raw_ostream &Out) {
  const auto Declare = [&](StringRef Name, const std::string &Type) {
    Out << "  using " << Name << " = " << Type << ";\n";
  };
  const auto InLanes = [&](StringRef Lanes) {
    return loopOf(Plan, "Row<Lanes::" + Lanes.str() + ">");
  };
  if (!emitObjects(Plan, Out))
    Out << "  struct Objects : NoObjects {};\n";
  const bool IsParallel = Plan.Has.Simd || Plan.Has.Omp;
  Declare("scalar", Plan.HasScalar ? InLanes("never") : "Absent");
  if (Plan.Has.Seq && !IsParallel)
    Declare("seq", loopOf(Plan, "InOrder"));
  else if (Plan.Has.Seq)
    Declare("seq", Plan.HasScalar ? "scalar" : InLanes("if_safe"));
  if (IsParallel)
    Declare("simd", InLanes(lanesOf(Plan)));
  if (Plan.Contract.Runs != Policy::Tuned)
    return;
  if (!IsParallel)
    Declare("simd", "Absent");
  if (Plan.HasPrivateCopies)
    Declare("privatised", "WithPrivateCopies<simd>");
  Declare("avx2", IsParallel ? "Avx2<simd>" : "Absent");
  Declare("avx512", IsParallel ? std::string("Avx512<simd, Fusable::") +
                                     (Plan.IsFusable ? "yes>" : "no>")
                               : "Absent");
}

} // namespace apollo
