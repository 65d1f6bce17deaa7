#include "Emit/TermPrinter.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

#include <limits>

using namespace llvm;

namespace apollo {
namespace {

/// Also keeps a term that shares its parts from growing exponentially.
constexpr std::size_t LongestTerm = 100;

std::string literal(Term T) {
  const auto Value = T->constant();
  if (!Value)
    return toString(T->Range.getLower(), 10, /*Signed=*/false) + "U";
  if (*Value == std::numeric_limits<std::int64_t>::min())
    return "(" + std::to_string(*Value + 1) + " - 1)";
  return std::to_string(*Value);
}

/// Whether it can hold, or fail, whatever the index and the inputs are.
bool isDecidedByData(Term T) {
  if (T->Kind == Op::Both)
    return all_of(T->Operands, isDecidedByData);
  if (T->Kind == Op::Either)
    return any_of(T->Operands, isDecidedByData);
  return T->Kind == Op::Maybe ||
         (T->Kind == Op::Equal && T->Operands[0]->Kind == Op::Maybe &&
          T->Operands[1]->constant() == 0);
}

} // namespace

std::string TermPrinter::print(const Guard &Conditions) {
  SmallVector<std::string> Parts;
  for (const Term Condition : Conditions)
    if (!isDecidedByData(Condition))
      Parts.push_back(print(Condition, Conditions.size() == 1
                                           ? Precedence::Lowest
                                           : Precedence::Both));
  if (Parts.size() != Conditions.size())
    Parts.push_back(Maybe);
  return join(Parts, " && ");
}

std::vector<TermPrinter::Definition> TermPrinter::takeDefinitions() {
  return std::exchange(Definitions, {});
}

bool TermPrinter::isReserved(StringRef Name) {
  return Name == "i" || Name == "j" ||
         (Name.size() > 1 && (Name[0] == 'j' || Name[0] == 't') &&
          all_of(Name.drop_front(), isDigit));
}

std::string TermPrinter::print(Term T, Precedence Context) {
  auto Known = Printed.find(T);
  if (Known == Printed.end()) {
    Text New = format(T);
    if (New.Spelling.size() > LongestTerm && T->Kind != Op::Input)
      New = define("t" + std::to_string(++Temporaries), New.Spelling, false);
    Known = Printed.try_emplace(T, std::move(New)).first;
  }
  const Text &Found = Known->second;
  return Found.Binds < Context ? "(" + Found.Spelling + ")" : Found.Spelling;
}

TermPrinter::Text TermPrinter::format(Term T) {
  const auto Infix = [&](StringRef Symbol, Precedence Binds) {
    return infix(T->Operands[0], Symbol, T->Operands[1], Binds);
  };
  const auto Comparison = [&](StringRef Symbol, StringRef Mirrored) {
    return T->Operands[0]->Kind == Op::Constant
               ? infix(T->Operands[1], Mirrored, T->Operands[0],
                       Precedence::Comparison)
               : Infix(Symbol, Precedence::Comparison);
  };
  switch (T->Kind) {
  case Op::Constant:
    return {literal(T), Precedence::Atom};
  case Op::Index:
    return {"i", Precedence::Atom};
  case Op::Counter: {
    std::string Last = print(T->Operands[0]);
    ++Counters;
    return define(Counters == 1 ? "j" : "j" + std::to_string(Counters),
                  std::move(Last), true);
  }
  case Op::Input:
    return {InputNames[T->Number], Precedence::Atom};
  case Op::Maybe:
    return {Maybe, Precedence::Atom};
  case Op::Data:
    return {"?", Precedence::Atom};
  case Op::Add:
    if (const auto Value = T->Operands[1]->constant();
        Value && *Value < 0 &&
        *Value != std::numeric_limits<std::int64_t>::min())
      return {print(T->Operands[0], Precedence::Sum) + " - " +
                  std::to_string(-*Value),
              Precedence::Sum};
    return Infix("+", Precedence::Sum);
  case Op::Sub:
    return Infix("-", Precedence::Sum);
  case Op::Mul:
    return Infix("*", Precedence::Product);
  case Op::Div:
    return Infix("/", Precedence::Product);
  case Op::Rem:
    return Infix("%", Precedence::Product);
  case Op::Shl:
    return Infix("<<", Precedence::Lowest);
  case Op::Shr:
    return Infix(">>", Precedence::Lowest);
  case Op::BitAnd:
    return Infix("&", Precedence::Lowest);
  case Op::BitOr:
    return Infix("|", Precedence::Lowest);
  case Op::BitXor:
    return Infix("^", Precedence::Lowest);
  case Op::Min:
    return call("min", T);
  case Op::Max:
    return call("max", T);
  case Op::Less:
    return Comparison("<", ">");
  case Op::LessEqual:
    return Comparison("<=", ">=");
  case Op::Equal:
    return Comparison("==", "==");
  case Op::NotEqual:
    return Comparison("!=", "!=");
  case Op::Both:
    return Infix("&&", Precedence::Both);
  case Op::Either:
    return Infix("||", Precedence::Either);
  case Op::Choose:
    return call("choose", T);
  case Op::AsSigned:
    return call("as_signed", T);
  case Op::AsUnsigned:
    return call("as_unsigned", T);
  }
  llvm_unreachable("every kind of term is handled");
}

/// Bit operations bind oddly in C++, so they and their operands get brackets.
TermPrinter::Text TermPrinter::infix(Term Left, StringRef Symbol, Term Right,
                                     Precedence Binds) {
  const auto Tighter =
      Binds == Precedence::Lowest
          ? Precedence::Atom
          : static_cast<Precedence>(static_cast<int>(Binds) + 1);
  const bool Chains =
      Binds != Precedence::Lowest && Binds != Precedence::Comparison;
  const std::string First = print(Left, Chains ? Binds : Tighter);
  return {First + " " + Symbol.str() + " " + print(Right, Tighter), Binds};
}

TermPrinter::Text TermPrinter::call(StringRef Name, Term T) {
  SmallVector<std::string> Arguments;
  for (const Term Operand : T->Operands)
    Arguments.push_back(print(Operand));
  return {Name.str() + "(" + join(Arguments, ", ") + ")", Precedence::Atom};
}

TermPrinter::Text TermPrinter::define(std::string Name, std::string Value,
                                      bool IsCounter) {
  Definitions.push_back({Name, std::move(Value), IsCounter});
  return {std::move(Name), Precedence::Atom};
}

} // namespace apollo
