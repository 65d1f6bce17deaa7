#include "Emit/Reductions.h"

#include "Emit/Identifiers.h"
#include "Emit/Images.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace apollo {

void emitReductions(const KernelPlan &Plan, raw_ostream &Out) {
  const std::vector<Input> &Inputs = Plan.Data.Inputs;
  const std::vector<unsigned> Totals = totalsOf(Inputs);
  if (Totals.empty() || (!Plan.ReducesLocally && !Plan.Has.Offload))
    return;
  Out << "  using Totals = TotalsOf<";
  interleaveComma(Totals, Out, [&](unsigned Number) {
    StringRef Operation = Inputs[Number].Reduction;
    Operation.consume_front("apollo::detail::");
    Out << Operation;
  });
  Out << ">;\n";
  if (!Plan.ReducesLocally)
    return;

  const std::vector<std::string> Names = identifiersOf(Plan);
  const auto ForEachTotal = [&](StringRef Member) {
    for (const auto &[Position, Number] : enumerate(Totals))
      Out << formatv("    totals.{0}<{1}>({2}, {3});\n", Member, Position,
                     Names[Inputs[Number].Parent.value_or(Input::Closure)],
                     Inputs[Number].Offset);
  };
  Out << "  template <class Loop>\n"
      << "  [[gnu::always_inline]] static void reduce(Body &body, Loop loop) "
         "{\n"
      << "    const void *closure = address_of(body);\n";
  for (const auto &[Number, In] : enumerate(Inputs))
    if (In.Parent && In.Leads == Input::Target::Object &&
        leadsToTotal(Number, Inputs))
      Out << formatv("    const void *{0} = load_at<void *>({1}, {2});\n",
                     Names[Number], Names[*In.Parent], In.Offset);
  Out << "    Totals totals;\n";
  ForEachTotal("take");
  Out << "    loop(*static_cast<Body *>(\n"
      << "          " << closureWithTotals(Inputs, Names) << "));\n";
  ForEachTotal("deliver");
  Out << "  }\n";
}

bool hasHeldTotals(const KernelPlan &Plan) {
  return Plan.Raja && !Plan.Raja->Reducers.empty() && Plan.Has.Offload;
}

bool hasLocatedTotals(const KernelPlan &Plan) {
  return Plan.Raja && any_of(Plan.Raja->Reducers, [](const HeldReducer &One) {
           return One.IsLocated;
         });
}

void emitHeldTotals(const KernelPlan &Plan, raw_ostream &Out) {
  if (!Plan.Raja)
    return;
  const auto Declare = [&Out, &Reducers = Plan.Raja->Reducers](
                           StringRef Name, bool OnlyLocated) {
    ListSeparator Comma;
    Out << "  using " << Name << " = HeldTotals<";
    for (const HeldReducer &One : Reducers)
      if (One.IsLocated || !OnlyLocated)
        Out << Comma << "HeldAt<" << One.TotalOffset << ", " << One.Operation
            << ">";
    Out << ">;\n";
  };
  if (hasHeldTotals(Plan))
    Declare("Held", false);
  if (hasLocatedTotals(Plan))
    Declare("Located", true);
}

} // namespace apollo
