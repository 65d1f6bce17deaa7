// Compiles a file a second time, quietly and in memory, to unoptimised IR.
#pragma once

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

namespace clang {
class CodeGenerator;
class CompilerInstance;
class FrontendAction;
} // namespace clang

namespace apollo {

/// Runs `Action` on `Source` in place of the main file. Fails with the first
/// error in the code.
llvm::Error runNested(clang::CompilerInstance &Outer, llvm::StringRef Source,
                      clang::FrontendAction &Action);

/// Lowers `Source` in place of the main file, and calls `Use` while both the
/// AST and the IR are alive. Fails with the first error in the code.
llvm::Error lower(
    clang::CompilerInstance &Outer, llvm::StringRef Source,
    llvm::function_ref<void(clang::CompilerInstance &, clang::CodeGenerator &)>
        Use);

/// True inside those compiles, which load the plugin again.
bool isLowering();

} // namespace apollo
