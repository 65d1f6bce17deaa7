// Prints what goes in front of a directive. <apollo/openmp.hpp> has an example.
#pragma once

#include "FrontEnd/OpenMP/Clauses.h"
#include "FrontEnd/OpenMP/LoopHeaders.h"

namespace apollo {

/// A directive's loops, of which each iteration of the last runs the body.
struct LoopNest {
  struct Level {
    LoopHeader Header;
    /// Its counter keeps the value that it has after the loop.
    bool LeavesCounter = false;
  };

  std::vector<Level> Levels;
  std::string Chunk;
};

/// It ends with `else`, for the directive.
std::string timerBefore(const Construct &Timed);

class Printer {
public:
  /// `Column` is that of the code around it.
  Printer(Reader &In, unsigned Column) : In(In), Indent(Column - 1, ' ') {}

  void open(unsigned Number, const Clauses &OfTeam);
  /// The set-up's own copy of a variable in a region's clause.
  void declare(const LoopVariable &Variable);
  void copy(TokenRange SetUp) { Text += In.placedTextOf(SetUp); }
  void launchAlone(const Directive &Loop, const LoopNest &Nest);
  void launchInRegion(const Directive &Loop, const LoopNest &Nest);
  /// It ends with `else`, for the directive.
  std::string close();

private:
  void line(unsigned Depth, const llvm::Twine &Code);
  std::string count(unsigned Number, const LoopNest::Level &Level);
  void launch(llvm::StringRef Call, const Directive &Loop,
              const LoopNest &Nest);

  Reader &In;
  std::string Indent;
  std::string Text;
  bool HasReturned = false;
};

} // namespace apollo
