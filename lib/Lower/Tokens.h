// Preprocesses a file, which costs a small part of a parse.
#pragma once

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/StringRef.h"

namespace clang {
class CompilerInstance;
class SourceManager;
class Token;
} // namespace clang

namespace apollo {

using TokenVisitor = llvm::function_ref<void(const clang::Token &,
                                             const clang::SourceManager &)>;

/// Of `Source` in place of the main file, with those in OpenMP's directives.
void forEachToken(clang::CompilerInstance &Outer, llvm::StringRef Source,
                  TokenVisitor Visit);

} // namespace apollo
