// Compiles a file a second time, quietly and in memory, to unoptimised IR.
#pragma once

#include "Discover/Keys.h"

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

#include <string>
#include <vector>

namespace clang {
class CodeGenerator;
class CompilerInstance;
class FrontendAction;
} // namespace clang

namespace apollo {

/// The errors in the code of a nested compile.
struct SourceErrors : llvm::ErrorInfo<SourceErrors> {
  void log(llvm::raw_ostream &Out) const override { Out << Message; }
  std::error_code convertToErrorCode() const override {
    return llvm::inconvertibleErrorCode();
  }

  static inline char ID;
  std::string Message; ///< Of the first.
  /// The file and offset of each, and of their notes.
  std::vector<std::pair<std::string, std::size_t>> Places;
};

/// Runs `Action` on `Source` in place of the main file. Fails with
/// SourceErrors.
llvm::Error runNested(clang::CompilerInstance &Outer, llvm::StringRef Source,
                      clang::FrontendAction &Action);

/// Lowers `Source` in place of the main file, and calls `Use` while both the
/// AST and the IR are alive. Fails with SourceErrors.
llvm::Error lower(
    clang::CompilerInstance &Outer, llvm::StringRef Source, Consumers Observers,
    llvm::function_ref<void(clang::CompilerInstance &, clang::CodeGenerator &)>
        Use);

/// True inside those compiles, which load the plugin again.
bool isLowering();

} // namespace apollo
