#include "FrontEnd/OpenMP/Printing.h"

#include "clang/AST/Decl.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace apollo {
namespace {

using Kind = LoopVariable::Kind;

std::string ours(const Twine &Name) { return ("::apollo::omp::" + Name).str(); }

std::string ownTypeOf(StringRef Variable) {
  return ours("Own<decltype(" + Variable + ")>");
}

std::string alignmentOf(StringRef Variable) {
  return ("__alignof__(" + Variable + ")").str();
}

std::string tagOf(unsigned Number) {
  return ours("Directive<" + Twine(Number) + ">");
}

std::string sectionOf(const LoopVariable &Variable) {
  return "apollo_section_" + Variable.Name;
}

/// A copy is as constant as its original is here, as in a lambda's capture.
std::string parameterOf(const LoopVariable &Variable) {
  const std::string &Name = Variable.Name;
  return Variable.Is == Kind::Firstprivate ? "decltype((" + Name + ")) " + Name
                                           : "decltype(" + Name + ") &" + Name;
}

std::string clauseOf(const LoopVariable &Variable) {
  constexpr std::array Operators{"Plus", "Times", "BitAnd",  "BitOr",  "BitXor",
                                 "And",  "Or",    "Minimum", "Maximum"};
  const std::string &Name = Variable.Name;
  std::string Start;
  switch (Variable.Is) {
  case Kind::Private:
    Start =
        ours("Private<" + ownTypeOf(Name) + ", " + alignmentOf(Name) + ">()");
    break;
  case Kind::Firstprivate:
    Start = ours("firstprivate<" + alignmentOf(Name) + ">(" + Name + ")");
    break;
  case Kind::Shared:
    return ours("shared(" + Name + ")");
  case Kind::Reduction:
    return ours("reduction<" +
                ours(Operators[static_cast<std::size_t>(Variable.Combines)]) +
                ">(" + Name + (Variable.Section.empty() ? "" : ", ") +
                Variable.Section + ")");
  }
  return Variable.IsLastprivate
             ? ours("lastprivate(" + Start + ", " + Name + ")")
             : Start;
}

} // namespace

std::string timerBefore(const Construct &Timed) {
  return " if (const ::apollo::detail::LoopTimer apollo_timer{0x" +
         llvm::utohexstr(Timed.Timer, /*LowerCase=*/true) + "}) {} APOLLO_ELSE";
}

void Printer::line(unsigned Depth, const Twine &Code) {
  Text +=
      ("\n" + Indent + std::string(2 * std::size_t{Depth}, ' ') + Code).str();
}

void Printer::open(unsigned Number, const Clauses &OfTeam) {
  line(0, "if (" + ours("tuned([&](") + tagOf(Number) + ") {");
  if (OfTeam.Condition.empty() && OfTeam.Threads.empty())
    return;
  line(1, "const " + ours("Team") + " apollo_team{" +
              (OfTeam.Condition.empty() ? "true" : OfTeam.Condition) +
              (OfTeam.Threads.empty()
                   ? ""
                   : ", static_cast<long long>" + OfTeam.Threads) +
              "};");
  line(1, "if (apollo_team.has_one_thread())");
  line(2, "return false;");
}

void Printer::declare(const LoopVariable &Variable) {
  const std::string &Name = Variable.Name;
  const std::string Own =
      "alignas(" + alignmentOf(Name) + ") " + ownTypeOf(Name) + " " + Name;
  if (Variable.Is == Kind::Private)
    return line(1, Own + ";");
  const std::string Shared = "apollo_shared_" + Name;
  line(1, "auto &" + Shared + " = " + Name + ";");
  if (!Variable.IsPlainArray)
    return line(1, Own + "(" + Shared + ");");
  line(1, Own + ";");
  line(1,
       "__builtin_memcpy(" + Name + ", " + Shared + ", sizeof " + Name + ");");
}

/// Returns the body's parameter for that loop.
std::string Printer::count(unsigned Number, const LoopNest::Level &Level) {
  const LoopHeader &Header = Level.Header;
  const std::string Loop = "apollo_loop" + std::to_string(Number);
  const std::string Type = "decltype(" + Loop + ".first) ";
  if (Header.Counter == nullptr) {
    line(1, "auto &&apollo_range = " + In.textOf(Header.First) + ";");
    line(1, "const auto " + Loop + " = " + ours("elements_of(apollo_range);"));
    return Type + "apollo_iterator";
  }

  const std::string Name = Header.Counter->getName().str();
  const std::string First =
      Header.DeclaresCounter ? Name : "apollo_first" + std::to_string(Number);
  line(1,
       (Header.DeclaresCounter ? "" : ownTypeOf(Name) + " " + First + " = ") +
           In.textOf(Header.First) + ";");
  const std::string Step =
      Header.Step.Begin == Header.Step.End
          ? ours("Step<" + Twine(Header.ConstantStep) + ">()")
          : (Header.ConstantStep < 0 ? "-" : "") +
                ("static_cast<long long>(" + In.textOf(Header.Step) + ")");
  // A sum promotes a bit-field as a comparison does, but a call does not.
  const std::string Bound = Header.MayBeBitField
                                ? "(" + In.textOf(Header.Bound) + ") + 0"
                                : In.textOf(Header.Bound);
  line(1,
       "const auto " + Loop + " = " + ours(Header.Test) + "(" + First + ", " +
           Bound + ", " + Step +
           (Level.LeavesCounter ? ", __builtin_addressof(" + Name + ")" : "") +
           ");");
  return Type + Name;
}

void Printer::launch(StringRef Call, const Directive &Loop,
                     const LoopNest &Nest) {
  // It is not needed, but is checked for side effects.
  if (!Nest.Chunk.empty())
    line(1, "static_cast<void>(" + Nest.Chunk + ");");
  // Before a counter can hide a name in a section's bounds.
  for (const LoopVariable &Variable : Loop.Variables)
    if (!Variable.Section.empty())
      line(1, "const auto " + sectionOf(Variable) + " = " + clauseOf(Variable) +
                  ";");
  std::vector<std::string> Parameters{tagOf(Loop.Number)};
  std::vector<std::string> Loops;
  for (const auto &[Number, Level] : llvm::enumerate(Nest.Levels)) {
    Text += "\n#line " + std::to_string(Loop.Where.Line);
    Parameters.push_back(count(Number, Level));
    Loops.push_back("apollo_loop" + std::to_string(Number));
  }
  for (const LoopVariable &Variable : Loop.Variables)
    Parameters.push_back(parameterOf(Variable));

  const LoopHeader &Inner = Nest.Levels.back().Header;
  const bool Continues =
      llvm::any_of(In.Tokens.in(Inner.BodyTokens),
                   [](const Token &Each) { return Each.is(tok::kw_continue); });
  Text += "\n#line " + std::to_string(Loop.Where.Line);
  line(1, Call + "<" +
              ours(Loop.PromisesOrder ? "ChunkedSchedule" : "AnySchedule") +
              ">(");
  line(2, "[&](" + llvm::join(Parameters, ", ") + ") {");
  if (Inner.Counter == nullptr)
    line(3, In.textOf(Inner.Element) + " = *apollo_iterator;");
  if (Continues)
    line(3, "do");
  Text += In.placedTextOf(Inner.BodyTokens);
  if (Continues)
    line(3, "while (false);");
  line(2, "},");
  line(2, ours("nest(") + llvm::join(Loops, ", ") + ")");
  for (const LoopVariable &Variable : Loop.Variables) {
    Text += ",";
    line(2,
         Variable.Section.empty() ? clauseOf(Variable) : sectionOf(Variable));
  }
  Text += ");";
}

void Printer::launchAlone(const Directive &Loop, const LoopNest &Nest) {
  launch("return " + ours("parallel_for"), Loop, Nest);
  HasReturned = true;
}

void Printer::launchInRegion(const Directive &Loop, const LoopNest &Nest) {
  line(1, "{");
  launch(ours("for_in_region"), Loop, Nest);
  line(1, "}");
}

std::string Printer::close() {
  if (!HasReturned)
    line(1, "return true;");
  line(0, "})) {");
  line(0, "} APOLLO_ELSE");
  return std::move(Text);
}

} // namespace apollo
