// Turns a load through a choice of pointers into a choice of loads:
//
//   %p = select %c, %local, %other      %a = load %local
//   %v = load %p                   =>   %b = load (select %c, nowhere, %other)
//                                       %v = select %c, %a, %b
//
// std::min and its like return references. Without this their arguments, the
// loop index among them, would stay in memory. Only locals and inputs are
// pulled out, because loading those needlessly touches nothing new.
#pragma once

namespace llvm {
class LoadInst;
} // namespace llvm

namespace apollo {

class InputTable;

/// Pulls out one arm, and erases `Load` if it does.
bool unfoldLoad(llvm::LoadInst &Load, InputTable &Table);

} // namespace apollo
