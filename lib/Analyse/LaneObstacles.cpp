#include "Analyse/LaneObstacles.h"

#include "IR/LibraryFunctions.h"
#include "IR/RefusalCollector.h"
#include "Normalise/Inputs.h"
#include "Optimise/SharedIterations.h"

#include "llvm/Demangle/Demangle.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace apollo {
namespace {

std::optional<Refusal> obstacleInCall(const CallBase &Call) {
  const Function *Callee = Call.getCalledFunction();
  if (Callee == nullptr)
    return refusalAt(&Call,
                     "it calls through a pointer, or has inline assembly",
                     "choose the function outside the loop");
  StringRef Name = Callee->getName();
  if (Name.consume_front("llvm."))
    Name = Name.split('.').first;
  if (isInexactMathName(Name))
    return refusalAt(&Call, "'" + Name + "' takes one value at a time",
                     "compute it outside the loop where you can");
  if (Callee->isIntrinsic() || isMathFunction(*Callee) || isReducerNote(Call) ||
      Name.starts_with("apollo."))
    return std::nullopt;
  if (Call.doesNotReturn())
    return refusalAt(&Call, "it may throw or end the program",
                     "check before the loop, or in a debug build only");
  return refusalAt(&Call, "it calls '" + demangle(Name) + "'",
                   "define that in a header, or call it outside the loop");
}

} // namespace

std::optional<Refusal> findLaneObstacle(const Function &Iteration,
                                        FunctionAnalyses &Known) {
  for (const Instruction &I : instructions(Iteration)) {
    if (I.isAtomic())
      return refusalAt(&I, "it has an atomic operation",
                       "use a reducer, or gather instead of scattering");
    if (const auto *Call = dyn_cast<CallBase>(&I))
      if (std::optional<Refusal> Why = obstacleInCall(*Call))
        return Why;
  }
  for (const Loop *Inner : Known.Loops.getLoopsInPreorder())
    if (const unsigned Trips = Known.Evolution.getSmallConstantTripCount(Inner);
        Trips == 0 || Trips > MostUnrolledTrips + 1)
      return refusalAt(Inner->getHeader()->getTerminator(),
                       "it has an inner loop, and at most that one is",
                       "let the innermost loop walk memory in order, or give "
                       "it a small constant trip count");
  return std::nullopt;
}

} // namespace apollo
