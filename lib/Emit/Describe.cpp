#include "Emit/Describe.h"

#include "Emit/Identifiers.h"
#include "Emit/TermPrinter.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace apollo {
namespace {

std::string declaration(const KernelPlan &Plan, const Input &In,
                        const std::vector<std::string> &Names) {
  if (!In.Parent)
    return In.Symbol.empty() ? "data.closure()"
                             : "data.global(" + aliasOfGlobal(In.Symbol) + ")";
  const bool IsValid = In.IsAlwaysLoaded ||
                       !Plan.Data.Inputs[*In.Parent].Parent ||
                       Plan.Names[*In.Parent].IsReference;
  const char *Address = IsValid ? "" : ", Address::unchecked";
  if (In.Held == Input::Type::Pointer)
    return formatv("data.pointer({0}, {1}{2})", Names[*In.Parent], In.Offset,
                   Address);
  return formatv("data.scalar({0}, {1}, {2}{3})", Names[*In.Parent], In.Offset,
                 In.Size, Address);
}

const char *nameOf(Use Kind) {
  if (Kind == Use::Read)
    return "read";
  return Kind == Use::Write ? "write" : "fill";
}

} // namespace

void emitDescribe(const KernelPlan &Plan, raw_ostream &Out) {
  const std::vector<std::string> Names = identifiersOf(Plan);
  const Footprint &Data = Plan.Data;
  Out << "  static void describe(Footprint &data) {\n"
         "    const Term i = data.index();\n";
  for (const auto &[In, Name] : zip(Data.Inputs, Names))
    Out << "    const Term " << Name << " = " << declaration(Plan, In, Names)
        << ";\n";
  if (Data.Inputs[Input::Closure].Leads == Input::Target::Array)
    Out << "    data.whole_closure(sizeof(Body));\n";

  TermPrinter Printer(Names);
  for (const Access &A : Data.Accesses) {
    if (!A.isBounded()) {
      Out << "    data.unbounded(" << Names[A.Array] << ");\n";
      continue;
    }
    SmallVector<std::string> Arguments{Names[A.Array], Printer.print(A.Offset),
                                       Printer.print(A.Size)};
    if (!A.Conditions.empty())
      Arguments.push_back(Printer.print(A.Conditions));
    for (const auto &[Name, Value, IsCounter] : Printer.takeDefinitions())
      Out << "    const Term " << Name << " = "
          << (IsCounter ? "data.counter(" + Value + ")" : Value) << ";\n";
    Out << "    data.access(Use::" << nameOf(A.Kind) << ", "
        << join(Arguments, ", ") << ");\n";
  }
  Out << "  }\n";
}

std::string aliasOfGlobal(StringRef Symbol) {
  return "global_" + utohexstr(xxh3_64bits(Symbol), /*LowerCase=*/true);
}

} // namespace apollo
