// All that differs between LLVM 19 and LLVM 22. No other file of the compiler
// asks for the version; what has one spelling in both is written so in place.
#pragma once

#include "clang/AST/ExprCXX.h"
#include "clang/AST/PrettyPrinter.h"
#include "clang/Frontend/CompilerInstance.h"
#include "llvm/ADT/APInt.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/Analysis/CaptureTracking.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Support/FormatVariadic.h"

#if LLVM_VERSION_MAJOR == 19
#include "llvm/Passes/PassPlugin.h"
#else
#include "llvm/Plugins/PassPlugin.h"
#endif

namespace apollo {

#if LLVM_VERSION_MAJOR == 19

inline constexpr bool OffloadsToGpus = true;

/// What GEPOperator::collectOffset fills.
using StrideMap = llvm::MapVector<llvm::Value *, llvm::APInt>;

/// As formatv, for a form that need not use all of the arguments.
template <class... Types>
std::string formatSome(const char *Form, const Types &...Arguments) {
  return llvm::formatv(Form, Arguments...);
}

inline void printCanonically(clang::PrintingPolicy &Printing) {
  Printing.PrintCanonicalTypes = true;
}

/// The `T` of `T::member`, or null.
inline const clang::Type *
scopeOf(const clang::DependentScopeDeclRefExpr &Name) {
  return Name.getQualifier()->getAsType();
}

inline bool mayBeCaptured(const llvm::Value &Pointer) {
  return llvm::PointerMayBeCaptured(&Pointer, /*ReturnCaptures=*/true,
                                    /*StoreCaptures=*/true);
}

/// Of what serves profilers and debuggers, the part whose options differ.
inline void removeToolingCode(clang::CodeGenOptions &Options) {
  Options.setProfileInstr(clang::CodeGenOptions::ProfileNone);
  Options.setProfileUse(clang::CodeGenOptions::ProfileNone);
}

/// A compiler that sees the same files as `Outer`.
inline std::unique_ptr<clang::CompilerInstance>
createNestedCompiler(const clang::CompilerInstance &Outer,
                     std::shared_ptr<clang::CompilerInvocation> Invocation,
                     clang::DiagnosticConsumer &Diagnostics) {
  auto Nested = std::make_unique<clang::CompilerInstance>(
      Outer.getPCHContainerOperations());
  Nested->setInvocation(std::move(Invocation));
  Nested->createDiagnostics(&Diagnostics, /*ShouldOwnClient=*/false);
  Nested->createFileManager(&Outer.getVirtualFileSystem());
  return Nested;
}

#elif LLVM_VERSION_MAJOR == 22

/// No image for a GPU has been linked or checked with this version.
inline constexpr bool OffloadsToGpus = false;

using StrideMap = llvm::SmallMapVector<llvm::Value *, llvm::APInt, 4>;

template <class... Types>
std::string formatSome(const char *Form, const Types &...Arguments) {
  return llvm::formatv(/*Validate=*/false, Form, Arguments...);
}

inline void printCanonically(clang::PrintingPolicy &Printing) {
  Printing.PrintAsCanonical = true;
}

inline const clang::Type *
scopeOf(const clang::DependentScopeDeclRefExpr &Name) {
  const clang::NestedNameSpecifier Scope = Name.getQualifier();
  return Scope.getKind() == clang::NestedNameSpecifier::Kind::Type
             ? Scope.getAsType()
             : nullptr;
}

inline bool mayBeCaptured(const llvm::Value &Pointer) {
  return llvm::PointerMayBeCaptured(&Pointer, /*ReturnCaptures=*/true);
}

inline void removeToolingCode(clang::CodeGenOptions &Options) {
  Options.setProfileInstr(llvm::driver::ProfileNone);
  Options.setProfileUse(llvm::driver::ProfileNone);
  // -Og would add a call of llvm.fake.use for each variable.
  Options.setExtendVariableLiveness(
      clang::CodeGenOptions::ExtendVariableLivenessKind::None);
}

inline std::unique_ptr<clang::CompilerInstance>
createNestedCompiler(const clang::CompilerInstance &Outer,
                     std::shared_ptr<clang::CompilerInvocation> Invocation,
                     clang::DiagnosticConsumer &Diagnostics) {
  auto Nested = std::make_unique<clang::CompilerInstance>(
      std::move(Invocation), Outer.getPCHContainerOperations());
  Nested->setVirtualFileSystem(&Outer.getVirtualFileSystem());
  Nested->createDiagnostics(&Diagnostics, /*ShouldOwnClient=*/false);
  Nested->createFileManager();
  return Nested;
}

#else
#error "Apollo builds against LLVM 19 or LLVM 22"
#endif

} // namespace apollo
