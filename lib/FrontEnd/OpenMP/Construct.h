// What is known of a file's OpenMP directives once it has been parsed as it was
// written, free of that AST.
#pragma once

#include "Analyse/Accumulation.h"
#include "Support/Refusal.h"

#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <vector>

namespace apollo {

/// A variable that a loop's body gets as a parameter.
struct LoopVariable {
  enum class Kind : std::uint8_t { Private, Firstprivate, Shared, Reduction };

  std::string Name;
  Kind Is = Kind::Private;
  bool IsLastprivate = false;
  Combiner Combines = Combiner::Plus;
  /// The first element and the count of an array section, as arguments.
  std::string Section{};
  /// Not zero if a thread has one copy of it for all loops of its region. It
  /// then tells such variables apart.
  unsigned OfRegion = 0;
  bool IsPlainArray = false;
  /// Nothing can change the original.
  bool IsConstant = false;
};

struct Directive {
  /// Among those of its function.
  unsigned Number = 0;
  Place Where;
  std::string Name; ///< Such as `omp parallel for`.
  /// A program would expect it to be tuned, and so is told if it is not.
  bool IsHostLoop = false;

  bool PromisesOrder = false;
  bool HasStaticShares = false;
  bool IsSimd = false;
  std::vector<LoopVariable> Variables{};
};

/// Where the code that runs a construct's tuned loops goes.
struct Insertion {
  std::string Path;
  /// These bytes of the file are a macro's invocation that has the directive in
  /// its middle. If there are none, the directive starts at `Begin`.
  std::size_t Begin = 0;
  std::size_t End = 0;
  std::string Expansion;
  std::size_t OffsetInExpansion = 0;

  std::string Text; ///< Empty if it was never to be tuned.
  /// These restore the line and the column, for `Begin` and for `End`.
  std::string PlaceOfBegin;
  std::string PlaceOfEnd;
};

/// A directive that is in no other, with all that it holds. Its loops are tuned
/// together or not at all.
struct Construct {
  /// Its worksharing loops, or else all its directives that are worth listing.
  std::vector<Directive> Loops;
  bool IsRegion = false;
  /// Those variables of a region that its set-up may read after a loop.
  std::set<unsigned> ReadAfterLoops;
  Insertion Edit;
  std::optional<Refusal> WhyLeft;
  /// Names the timer around it as written. Zero if it can have no edit at all.
  std::uint64_t Timer = 0;

  void leaveUntouched(Refusal Why) {
    WhyLeft = std::move(Why);
    Timer = 0;
  }
};

} // namespace apollo
