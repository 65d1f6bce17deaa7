// The functions of RAJA's that run a loop for the user.
#pragma once

#include "llvm/ADT/StringRef.h"

#include <array>
#include <vector>

namespace clang {
class ASTContext;
class Decl;
class FunctionDecl;
class NamedDecl;
} // namespace clang

namespace apollo {

inline constexpr std::array<llvm::StringLiteral, 17> RajaEntryPoints{
    "forall",
    "forall_Icount",
    "dynamic_forall",
    "kernel",
    "kernel_param",
    "kernel_resource",
    "kernel_param_resource",
    "launch",
    "inclusive_scan",
    "exclusive_scan",
    "inclusive_scan_inplace",
    "exclusive_scan_inplace",
    "sort",
    "stable_sort",
    "sort_pairs",
    "stable_sort_pairs",
    "WorkGroup"}; // A class, whose member `run` does.

/// It has loops in it, but is none.
inline constexpr llvm::StringLiteral RajaRegion = "region";

/// The loops inside a `launch`.
inline constexpr std::array<llvm::StringLiteral, 4> RajaTeamLoops{
    "loop", "loop_icount", "tile", "tile_tcount"};

/// The templates of the entry points.
std::vector<clang::NamedDecl *> entryPointsIn(clang::ASTContext &Context);

/// The instances of one that have a body. A class has those of its `run`.
std::vector<clang::FunctionDecl *> instancesOf(clang::NamedDecl &Entry);

/// Such as `RAJA` or `std`. Empty if there is none.
llvm::StringRef outermostNamespaceOf(const clang::Decl &Declared);

} // namespace apollo
