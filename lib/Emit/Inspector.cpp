#include "Emit/Inspector.h"

#include "Emit/Identifiers.h"

#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace apollo {
namespace {

/// An iteration that stores to more places than this is not inspected.
constexpr unsigned MostRememberedStores = 64;

void printWithNames(StringRef Text, const std::vector<std::string> &Names,
                    raw_ostream &Out) {
  SmallVector<StringRef> Parts;
  Text.split(Parts, '$');
  for (const auto &[Position, Part] : enumerate(Parts)) {
    unsigned Number = 0;
    if (Position % 2 == 1 && !Part.getAsInteger(10, Number))
      Out << Names[Number];
    else
      Out << Part;
  }
}

} // namespace

void emitInspector(const Inspector &Slice, const KernelPlan &Plan,
                   raw_ostream &Out) {
  const std::vector<std::string> Names = identifiersOf(Plan);
  Out << "  template <class Probe> static void inspect(Probe &probe, Index i) "
         "{\n"
      << "    Iteration<Probe, "
      << (Slice.RemembersStores ? MostRememberedStores : 0)
      << "> memory(probe);\n";
  for (const auto &Entry : Slice.Inputs) {
    const std::string &Type = Entry.second;
    Out << "    const " << Type << " " << Names[Entry.first] << " = "
        << (Type == "TracedPointer" ? "memory.array"
                                    : "memory.template value<" + Type + ">")
        << "(" << Entry.first << ");\n";
  }
  for (const auto *Lines : {&Slice.Declarations, &Slice.Statements}) {
    for (const StringRef Line : *Lines) {
      Out << (Line.ends_with(":;") ? "  " : "    ");
      printWithNames(Line, Names, Out);
      Out << "\n";
    }
  }
  Out << "  }\n";
}

} // namespace apollo
