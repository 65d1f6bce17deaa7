#pragma once

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/StringRef.h"

namespace clang {
class CodeGenerator;
class CXXRecordDecl;
} // namespace clang

namespace apollo {

/// Whether it holds a thread's total, to which its member `combine` adds.
using HolderTest = llvm::function_ref<bool(const clang::CXXRecordDecl *)>;

/// Makes a library's reducers tell the analysis what is done to them, as
/// Apollo's do. A contribution no longer changes the total, so the code is no
/// longer fit to be measured.
void noteHeldReducers(clang::CodeGenerator &Generator, llvm::StringRef Library,
                      HolderTest HoldsTotal);

/// The same for a class that leads to a thread's array of totals. Its `combine`
/// still changes one of them, which is right only in a byte copy of the class
/// that the front end has pointed to an array of its own.
void noteArrayReducers(clang::CodeGenerator &Generator, llvm::StringRef Library,
                       HolderTest HoldsArray);

} // namespace apollo
