#pragma once

namespace llvm {
class Module;
} // namespace llvm

namespace apollo {

/// Makes private each inline function on the way to a plan. The linker could
/// otherwise keep the copy of a file that has no plans, or no device code.
void internalisePlanCallers(llvm::Module &M);

} // namespace apollo
