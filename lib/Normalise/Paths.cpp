#include "Normalise/Paths.h"

#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/CFG.h"

using namespace llvm;

namespace apollo {

bool isUnavoidable(const BasicBlock *From, ArrayRef<const BasicBlock *> Blocks,
                   const Loop *Within) {
  SmallPtrSet<const BasicBlock *, 16> Seen(Blocks.begin(), Blocks.end());
  SmallVector<const BasicBlock *> Pending;
  if (Seen.insert(From).second)
    Pending.push_back(From);
  while (!Pending.empty()) {
    const BasicBlock *Block = Pending.pop_back_val();
    if (succ_empty(Block))
      return false;
    for (const BasicBlock *Next : successors(Block)) {
      if (Within != nullptr &&
          (Next == Within->getHeader() || !Within->contains(Next)))
        return false;
      if (Seen.insert(Next).second)
        Pending.push_back(Next);
    }
  }
  return true;
}

} // namespace apollo
