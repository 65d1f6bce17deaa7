// Lets a tuned loop call a function of another file. Beside each function that
// cannot tell one thread from another, an object file gets a hidden symbol, its
// certificate. The loop's file refers to that weakly, and so sees at run time
// whether the function that was linked has one.
#pragma once

namespace llvm {
class Module;
} // namespace llvm

namespace apollo {

void certifyFunctions(llvm::Module &M);

} // namespace apollo
