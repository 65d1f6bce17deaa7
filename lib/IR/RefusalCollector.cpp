#include "IR/RefusalCollector.h"

#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/Instruction.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace apollo {
namespace {

Place placeOf(const DILocation &Location) {
  std::string File = Location.getFilename().str();
  // Lowering sets "." as the folder, so relative names stay as they were given.
  if (sys::path::is_relative(File) && Location.getDirectory() != "." &&
      !Location.getDirectory().empty())
    File = (Location.getDirectory() + "/" + Location.getFilename()).str();
  return {File, Location.getLine(), Location.getColumn()};
}

} // namespace

Refusal refusalAt(const Instruction *At, const Twine &Reason,
                  const Twine &Fix) {
  // Passes leave some instructions without a line; a neighbour's is close.
  while (At != nullptr &&
         (!At->getDebugLoc() || At->getDebugLoc().getLine() == 0))
    At = At->getNextNode();

  Refusal Result{{}, Reason.str(), Fix.str()};
  for (const DILocation *Frame = At != nullptr ? At->getDebugLoc().get()
                                               : nullptr;
       Frame != nullptr; Frame = Frame->getInlinedAt())
    Result.Stack.push_back(placeOf(*Frame));
  return Result;
}

void RefusalCollector::refuse(const Instruction *At, const Twine &Reason,
                              const Twine &Fix) {
  add(refusalAt(At, Reason, Fix));
}

void RefusalCollector::add(Refusal New) {
  if (none_of(Found,
              [&](const Refusal &Old) { return Old.Stack == New.Stack; }))
    Found.push_back(std::move(New));
}

} // namespace apollo
