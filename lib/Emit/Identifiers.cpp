#include "Emit/Identifiers.h"

#include "Emit/TermPrinter.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"

using namespace llvm;

namespace apollo {
namespace {

std::string sanitise(StringRef Expression) {
  std::string Name;
  for (const char Letter : Expression) {
    if (isAlnum(Letter))
      Name += Letter;
    else if (!Name.empty() && Name.back() != '_')
      Name += '_';
  }
  Name = StringRef(Name).rtrim('_').str();
  return Name.empty() || isDigit(Name.front()) ? "input" + Name : Name;
}

bool isInspectorVariable(StringRef Name) {
  return Name.consume_front("v") && !Name.empty() && all_of(Name, isDigit);
}

bool isKeyword(StringRef Name) {
  // Dropping underscores can make one, as in `new_` or `_default`.
  static const StringSet<> Keywords{
#define KEYWORD(Name, Flags) #Name,
#define ALIAS(Name, Token, Flags) Name,
#define CXX_KEYWORD_OPERATOR(Name, Token) #Name,
#include "clang/Basic/TokenKinds.def"
  };
  return Keywords.contains(Name);
}

} // namespace

std::vector<std::string> identifiersOf(const KernelPlan &Plan) {
  // Everything else that generated functions name.
  StringSet<> Taken{"Address",
                    "AtomicUse",
                    "Body",
                    "Globals",
                    "Held",
                    "Image",
                    "Index",
                    "Int",
                    "Iteration",
                    "Link",
                    "Loop",
                    "NoGlobals",
                    "Plan",
                    "Probe",
                    "Section",
                    "Term",
                    "Totals",
                    "TracedPointer",
                    "Use",
                    "Words",
                    "address_of",
                    "as_signed",
                    "as_unsigned",
                    "begin",
                    "bits_of",
                    "ctlz",
                    "ctpop",
                    "cttz",
                    "from_bits",
                    "fshl",
                    "body",
                    "choose",
                    "closure",
                    "data",
                    "end",
                    "first",
                    "held",
                    "index_at",
                    "inspect_on_host",
                    "iterate_on_device",
                    "launch",
                    "list",
                    "load_at",
                    "loop",
                    "lshr",
                    "max",
                    "memory",
                    "merge_into",
                    "min",
                    "more",
                    "no_image",
                    "note_object",
                    "probe",
                    "sext",
                    "std",
                    "stride",
                    "teams",
                    "threads",
                    "to_signed",
                    "to_unsigned",
                    "totals",
                    "udiv",
                    "urem",
                    "zext"};
  const std::vector<Input> &Inputs = Plan.Data.Inputs;
  std::vector<std::string> Identifiers(Inputs.size());
  Identifiers[Input::Closure] = "closure";
  // A capture by reference has the name of its variable; the variable keeps it.
  for (const bool ForObjects : {false, true}) {
    for (std::size_t Number = 1; Number < Inputs.size(); ++Number) {
      if ((Inputs[Number].Leads == Input::Target::Object) != ForObjects)
        continue;
      std::string Stem = sanitise(Plan.Names[Number].Expression);
      if (ForObjects && Plan.Names[Number].IsReference)
        Stem += "_ref";
      if (Inputs[Number].IsIndirect)
        Stem += "_pointers";
      std::string Name = Stem;
      for (unsigned Suffix = 1;
           Taken.contains(Name) || Taken.contains(Name + "_section") ||
           Taken.contains(Name + "_address") || TermPrinter::isReserved(Name) ||
           isInspectorVariable(Name) || isKeyword(Name);
           ++Suffix)
        Name = Stem + "_" + std::to_string(Suffix);
      Taken.insert(Name);
      Taken.insert(Name + "_section");
      Taken.insert(Name + "_address");
      Identifiers[Number] = Name;
    }
  }
  return Identifiers;
}

std::string quote(StringRef Text) {
  std::string Literal = "\"";
  raw_string_ostream(Literal).write_escaped(Text);
  return Literal + "\"";
}

} // namespace apollo
