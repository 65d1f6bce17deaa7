#pragma once

namespace llvm {
class Module;
} // namespace llvm

namespace apollo {

/// Keeps dispatch stubs out of a function that would get very many. LLVM
/// inlines whatever has one caller, and takes quadratic time over the result.
void limitStubInlining(llvm::Module &M);

} // namespace apollo
