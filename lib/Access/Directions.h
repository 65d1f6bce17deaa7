// Reduces the sites of a kernel to the fewest accesses that decide its maps.
#pragma once

#include "Access/Sites.h"

namespace llvm {
class DominatorTree;
class LoopInfo;
} // namespace llvm

namespace apollo {

/// Drops reads of what the iteration has just written, joins neighbouring
/// bytes, and marks the writes that fill their sections.
std::vector<Access> summarise(std::vector<Site> Sites,
                              SymbolicEvaluator &Symbols, TermPool &Terms,
                              const llvm::DominatorTree &Dominators,
                              const llvm::LoopInfo &Loops);

} // namespace apollo
