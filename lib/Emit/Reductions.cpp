#include "Emit/Reductions.h"

#include "Emit/Identifiers.h"
#include "Emit/Images.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace apollo {

namespace {

bool goesThroughTiles(const Input &Total, const KernelPlan &Plan) {
  return Plan.ReducesLocally && Plan.Contract.Runs != Policy::Serial &&
         Total.Leads == Input::Target::Total && isRounded(Total.Reduction);
}

std::string operationsOf(ArrayRef<unsigned> Totals, const KernelPlan &Plan) {
  return join(map_range(Totals,
                        [&](unsigned Number) {
                          StringRef Name = Plan.Data.Inputs[Number].Reduction;
                          Name.consume_front("apollo::detail::");
                          return Name;
                        }),
              ", ");
}

class LocalReduction {
public:
  LocalReduction(const KernelPlan &Plan, raw_ostream &Out)
      : Plan(Plan), Inputs(Plan.Data.Inputs), Names(identifiersOf(Plan)),
        Totals(totalsOf(Inputs)), Out(Out) {
    copy_if(Totals, std::back_inserter(Tiled), [&](unsigned Number) {
      return goesThroughTiles(Inputs[Number], Plan);
    });
  }

  void emitReduce() {
    Out << "  template <class Loop>\n"
        << "  [[gnu::always_inline]] static void reduce(Body &body, Loop loop) "
           "{\n"
        << "    const void *closure = address_of(body);\n";
    loadHolders();
    Out << "    Totals totals;\n";
    call("take", Totals, Tiled);
    Out << "    loop(*static_cast<Body *>(\n"
        << "          " << closureWithTotals(Inputs, Names) << ")";
    for (const auto &[Position, Number] : enumerate(Totals))
      if (is_contained(Tiled, Number))
        Out << ", totals.at<" << Position << ">()";
    Out << ");\n";
    call("deliver", Totals, Tiled);
    Out << "  }\n";
  }

  void emitTiles() {
    if (Tiled.empty()) {
      Out << "  using Tiled = void;\n";
      return;
    }
    Out << "  using Tiled = Tiles<" << operationsOf(Tiled, Plan) << ">;\n"
        << "  static void deliver(const void *closure, typename Tiled::Totals "
           "totals) {\n";
    loadHolders();
    call("deliver", Tiled, {});
    Out << "  }\n";
  }

private:
  void loadHolders() {
    for (const auto &[Number, In] : enumerate(Inputs))
      if (In.Parent && In.Leads == Input::Target::Object &&
          leadsToTotal(Number, Inputs))
        Out << formatv("    const void *{0} = load_at<void *>({1}, {2});\n",
                       Names[Number], Names[*In.Parent], In.Offset);
  }

  void call(StringRef Member, ArrayRef<unsigned> All,
            ArrayRef<unsigned> Except) {
    for (const auto &[Position, Number] : enumerate(All))
      if (!is_contained(Except, Number))
        Out << formatv("    totals.{0}<{1}>({2}, {3});\n", Member, Position,
                       Names[Inputs[Number].Parent.value_or(Input::Closure)],
                       Inputs[Number].Offset);
  }

  const KernelPlan &Plan;
  const std::vector<Input> &Inputs;
  std::vector<std::string> Names;
  std::vector<unsigned> Totals;
  std::vector<unsigned> Tiled;
  raw_ostream &Out;
};

} // namespace

void emitReductions(const KernelPlan &Plan, raw_ostream &Out) {
  const std::vector<unsigned> Totals = totalsOf(Plan.Data.Inputs);
  if (Totals.empty() || (!Plan.ReducesLocally && !Plan.Has.Offload))
    return;
  Out << "  using Totals = TotalsOf<" << operationsOf(Totals, Plan) << ">;\n";
  if (!Plan.ReducesLocally)
    return;
  LocalReduction Local(Plan, Out);
  Local.emitReduce();
  Local.emitTiles();
}

bool hasHeldTotals(const KernelPlan &Plan) {
  return !Plan.Contract.Reducers.empty() && Plan.Has.Offload;
}

bool hasTiles(const KernelPlan &Plan) {
  if (Plan.Contract.CopiesBody)
    return any_of(Plan.Contract.Reducers, showsOrder);
  return any_of(Plan.Data.Inputs,
                [&](const Input &In) { return goesThroughTiles(In, Plan); });
}

void emitHeldTotals(const KernelPlan &Plan, raw_ostream &Out) {
  if (!Plan.Contract.CopiesBody)
    return;
  const auto Declare = [&Out, &Reducers = Plan.Contract.Reducers](
                           StringRef Name, bool ForTiles) {
    ListSeparator Comma;
    Out << "  using " << Name << " = HeldTotals<";
    for (const HeldReducer &One : Reducers)
      if (!ForTiles || showsOrder(One))
        Out << Comma << "HeldAt<" << One.TotalOffset << ", "
            << (ForTiles && One.IsLocated ? "First" : "") << One.Operation
            << ">";
    Out << ">;\n";
  };
  if (hasHeldTotals(Plan))
    Declare("Held", false);
  Declare("Ordered", true);
  if (hasTiles(Plan))
    Out << "  using Tiled = typename HeldInTiles<Ordered>::Tiled;\n"
        << "  static constexpr auto deliver = HeldInTiles<Ordered>::deliver;\n";
}

} // namespace apollo
