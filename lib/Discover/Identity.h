// The names by which a kernel is recognised.
#pragma once

#include "Discover/SourceLoop.h"

#include <string>

namespace apollo {

/// Prints a type the same in every pass, and wherever its file lies.
clang::PrintingPolicy withoutPlaces(const clang::ASTContext &Context);

/// Differs between any two kernel types of a file, and is the same in each
/// pass.
std::uint64_t identityOf(clang::QualType Kernel, clang::ASTContext &Context);

/// Changes with the body's layout. Every pass over the file must find the
/// fingerprint that the analysis found.
std::uint64_t fingerprintOf(const Kernel &K, clang::ASTContext &Context);

/// Ids that survive a rebuild, a moved checkout and edits to other functions.
/// One for each loop, and empty for those without a kernel.
std::vector<std::string> loopIdsOf(llvm::ArrayRef<SourceLoop> Loops,
                                   clang::ASTContext &Context);

std::string functionNameOf(const clang::FunctionDecl *Function);

} // namespace apollo
