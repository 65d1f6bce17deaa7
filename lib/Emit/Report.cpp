#include "Emit/Report.h"

#include "Emit/TermPrinter.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/Support/JSON.h"

using namespace llvm;

namespace apollo {
namespace {

constexpr int JsonVersion = 1;

/// Null unless the division is plainly exact.
Term divide(Term T, std::int64_t Divisor, TermPool &Terms) {
  if (Divisor <= 1)
    return Divisor == 1 ? T : nullptr;
  if (const auto Value = T->constant())
    return *Value % Divisor == 0 ? Terms.constant(*Value / Divisor) : nullptr;
  if (T->Kind != Op::Mul && T->Kind != Op::Add)
    return nullptr;
  const Term Left = divide(T->Operands[0], Divisor, Terms);
  const Term Right = T->Kind == Op::Mul
                         ? T->Operands[1]
                         : divide(T->Operands[1], Divisor, Terms);
  return Left != nullptr && Right != nullptr ? Terms.make(T->Kind, Left, Right)
                                             : nullptr;
}

/// What one iteration touches, as in `read in[i - 1:3] if i > 0`.
std::string sectionOf(const Access &A, const KernelPlan &Plan) {
  if (!A.isBounded())
    return (A.Kind == Use::Read ? "read " : "write ") +
           Plan.Names[A.Array].Expression +
           (Plan.Data.Slice ? "[inspected]"
                            : "[all, if its extent is known at launch: " +
                                  Plan.Data.NoSlice + "]");
  std::vector<std::string> Names;
  Names.reserve(Plan.Names.size());
  // A capture may have the name that the index or a counter has here.
  for (const InputName &Name : Plan.Names)
    Names.push_back(Name.Expression +
                    (TermPrinter::isReserved(Name.Expression) ? "'" : ""));
  TermPrinter Printer(Names);
  Printer.Maybe = "(data)";

  const InputName &Array = Plan.Names[A.Array];
  Term First = divide(A.Offset, Array.ElementSize, *Plan.Data.Terms);
  Term Count = divide(A.Size, Array.ElementSize, *Plan.Data.Terms);
  std::string Text = A.Kind == Use::Read ? "read " : "write ";
  if (First != nullptr && Count != nullptr) {
    Text += Array.Expression;
  } else {
    Text += "bytes(" + Array.Expression + ")";
    First = A.Offset;
    Count = A.Size;
  }
  Text += "[" + Printer.print(First);
  Text += Count->constant() == 1 ? "]" : ":" + Printer.print(Count) + "]";
  if (!A.Conditions.empty())
    Text += " if " + Printer.print(A.Conditions);
  for (const auto &[Name, Value, IsCounter] : Printer.takeDefinitions())
    Text.append(", ")
        .append(Name)
        .append(IsCounter ? " from 0 to " : " = ")
        .append(Value);
  return Text;
}

struct MapText {
  std::string Name;
  const char *Way;
  std::vector<std::string> Sections;
};

std::vector<MapText> describeMaps(const KernelPlan &Plan) {
  std::vector<MapText> Maps;
  if ((Plan.Contract.Runs != Policy::Gpu &&
       Plan.Contract.Runs != Policy::Tuned) ||
      !Plan.Refusals.empty() || Plan.Data.IsUnified)
    return Maps;
  for (const Map &Mapped : mapsOf(Plan.Data)) {
    MapText &Text = Maps.emplace_back(
        MapText{Plan.Names[Mapped.Array].Expression, nameOf(Mapped.Way), {}});
    for (const Access &A : Plan.Data.Accesses)
      if (A.Array == Mapped.Array)
        Text.Sections.push_back(sectionOf(A, Plan));
  }
  return Maps;
}

const Place &placeOf(const Refusal &Why, const KernelPlan &Plan) {
  return Why.Stack.empty() ? Plan.Location : Why.Stack.front();
}

/// File names and identifiers need not be UTF-8, but JSON must.
std::string utf8(const std::string &Text) {
  return json::isUTF8(Text) ? Text : json::fixUTF8(Text);
}

std::vector<std::string> reductionsOf(const KernelPlan &Plan) {
  std::vector<std::string> Names;
  for (const auto &[In, Name] : zip(Plan.Data.Inputs, Plan.Names))
    if (In.Leads == Input::Target::Total)
      Names.push_back(Name.Expression);
  if (Plan.NotTuned.empty())
    for (const HeldReducer &Reducer : Plan.Contract.Reducers)
      Names.push_back(Reducer.Name);
  return Names;
}

void printAsJson(const KernelPlan &Plan, json::OStream &Out) {
  Out.attribute("location", utf8(Plan.Location.str()));
  Out.attribute("policy", Plan.Spelling.Policy);
  if (!Plan.Spelling.Library.empty()) {
    Out.attribute("call", Plan.Spelling.Call);
    Out.attribute("name", utf8(Plan.Spelling.Name));
  }
  if (!Plan.NotTuned.empty())
    Out.attribute("not_tuned", utf8(Plan.NotTuned));
  if (const std::string Condition = conditionOf(Plan); !Condition.empty())
    Out.attribute("condition", utf8(Condition));
  Out.attribute("variants", json::Array(Plan.Has.names()));
  Out.attributeArray("maps", [&] {
    for (const MapText &Text : describeMaps(Plan))
      Out.object([&] {
        Out.attribute("name", Text.Name);
        Out.attribute("direction", Text.Way);
        Out.attribute("sections", json::Array(Text.Sections));
      });
  });
  Out.attributeArray("reductions", [&] {
    for (const std::string &Name : reductionsOf(Plan))
      Out.value(utf8(Name));
  });
  Out.attributeObject("features", [&] {
    Out.attribute("func", utf8(Plan.Function));
    if (!Plan.NotTuned.empty())
      return;
    Out.attribute("loop_id", Plan.LoopId);
    Out.attribute("body_hash", Plan.BodyHash);
    Out.attribute("index_type", Plan.IndexType);
    for (const auto &Feature : Plan.Features)
      Out.attribute(Feature.first, Feature.second);
  });
  Out.attributeArray("refusals", [&] {
    for (const Refusal &Why : Plan.Refusals)
      Out.object([&] {
        Out.attribute("location", utf8(placeOf(Why, Plan).str()));
        Out.attribute("reason", utf8(Why.Reason));
        // Tools read it by this name, in version 1 of the listing.
        Out.attribute("mend", Why.Fix);
      });
  });
}

} // namespace

std::string callOf(const KernelPlan &Plan) {
  const LoopSpelling &Written = Plan.Spelling;
  return Written.Call +
         (Written.Policy.empty() ? "" : "<" + Written.Policy + ">");
}

std::string functionAndNameOf(const KernelPlan &Plan) {
  return Plan.Spelling.Name.empty()
             ? Plan.Function
             : Plan.Function + " [" + Plan.Spelling.Name + "]";
}

std::string headlineOf(const KernelPlan &Plan) {
  const std::vector<const char *> Names = Plan.Has.names();
  return callOf(Plan) + " in " + functionAndNameOf(Plan) + ": " +
         (Plan.NotTuned.empty()
              ? join(SmallVector<StringRef>(Names.begin(), Names.end()), ", ")
              : "not tuned: " + Plan.NotTuned);
}

std::string conditionOf(const KernelPlan &Plan) {
  if (!Plan.NotTuned.empty() || Plan.Data.UnseenCallees.empty())
    return "";
  std::vector<std::string> Names;
  Names.reserve(Plan.Data.UnseenCallees.size());
  for (const std::string &Symbol : Plan.Data.UnseenCallees)
    Names.push_back("'" + demangle(Symbol) + "'");
  return "it calls " + join(Names, " and ") +
         ", with no visible body, so it is left as written unless Apollo "
         "compiles that too and finds that it does not depend on the thread";
}

std::vector<std::string> detailsOf(const KernelPlan &Plan) {
  std::vector<std::string> Lines;
  if (!Plan.NotTuned.empty())
    return Lines;
  if (std::string Condition = conditionOf(Plan); !Condition.empty())
    Lines.push_back(std::move(Condition));
  for (const MapText &Text : describeMaps(Plan))
    Lines.push_back(std::string("map(") + Text.Way + ": " + Text.Name +
                    "): " + join(Text.Sections, "; "));
  for (const std::string &Name : reductionsOf(Plan))
    Lines.push_back("reduction: " + Name);
  std::string Features =
      "features: loop_id=" + Plan.LoopId + " index_type=" + Plan.IndexType;
  for (const auto &[Name, Value] : Plan.Features)
    if (Value != 0)
      Features += " " + Name + "=" + std::to_string(Value);
  Lines.push_back(Features);
  return Lines;
}

void printKernels(const std::vector<KernelPlan> &Kernels, raw_ostream &Out) {
  for (const KernelPlan &Plan : listedOf(Kernels)) {
    Out << Plan.Location.str() << ": " << headlineOf(Plan) << "\n";
    for (const std::string &Line : detailsOf(Plan))
      Out << "  " << Line << "\n";
    for (const Refusal &Why : Plan.Refusals)
      Out << "  refused at " << placeOf(Why, Plan).str() << ": " << Why.Reason
          << "; " << Why.Fix << "\n";
  }
}

void printKernelsAsJson(const std::vector<KernelPlan> &Kernels,
                        raw_ostream &Out) {
  json::OStream Json(Out, /*IndentSize=*/2);
  Json.object([&] {
    Json.attribute("version", JsonVersion);
    Json.attributeArray("kernels", [&] {
      for (const KernelPlan &Plan : listedOf(Kernels))
        Json.object([&] { printAsJson(Plan, Json); });
    });
  });
  Out << "\n";
}

} // namespace apollo
