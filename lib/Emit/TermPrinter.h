// Prints terms as C++ expressions.
#pragma once

#include "Footprint/Footprint.h"

#include "llvm/ADT/DenseMap.h"

#include <string>
#include <vector>

namespace apollo {

class TermPrinter {
public:
  /// Takes a name for each input.
  explicit TermPrinter(std::vector<std::string> InputNames)
      : InputNames(std::move(InputNames)) {}

  std::string print(Term T) { return print(T, Precedence::Lowest); }
  /// The conditions joined by `&&`. Those on data become one `maybe`.
  std::string print(const Guard &Conditions);

  /// A counter, or a long term that was named so as to be printed once.
  struct Definition {
    std::string Name;
    std::string Value;
    bool IsCounter;
  };
  /// The names that have come into use since the last call, in order.
  std::vector<Definition> takeDefinitions();

  /// How a condition on data is spelled.
  std::string Maybe = "data.maybe()";

  /// Whether the printer may make up this name.
  static bool isReserved(llvm::StringRef Name);

private:
  enum class Precedence : std::uint8_t {
    Lowest,
    Either,
    Both,
    Comparison,
    Sum,
    Product,
    Atom,
  };

  struct Text {
    std::string Spelling;
    Precedence Binds;
  };

  std::string print(Term T, Precedence Context);
  Text format(Term T);
  Text infix(Term Left, llvm::StringRef Symbol, Term Right, Precedence Binds);
  Text call(llvm::StringRef Name, Term T);
  Text define(std::string Name, std::string Value, bool IsCounter);

  std::vector<std::string> InputNames;
  llvm::DenseMap<Term, Text> Printed;
  std::vector<Definition> Definitions;
  unsigned Counters = 0;
  unsigned Temporaries = 0;
};

} // namespace apollo
