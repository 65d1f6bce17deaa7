// A front end finds the loops that are written in one way, and says what each
// promises. The later stages see only that. docs/internals/front_ends.md has
// the steps to add one.
#pragma once

#include "Discover/Libraries.h"
#include "Discover/SourceLoop.h"
#include "Lower/Edits.h"
#include "Lower/Lower.h"
#include "Support/LoopFilter.h"
#include "Support/Refusal.h"

#include "clang/AST/ASTConsumer.h"
#include "llvm/Support/Error.h"

#include <optional>
#include <string>
#include <vector>

namespace clang {
class CodeGenerator;
class CompilerInstance;
class Token;
} // namespace clang

namespace apollo {

struct KernelPlan;

struct FrontEndOptions {
  bool TunesOpenMP = false;
  /// In their text or their AST. A rewritten file cannot hold such edits.
  bool MayEditHeaders = true;
};

/// What a file needs before it is parsed.
struct Preparation {
  /// If no front end says so, the file is not analysed.
  bool MayHaveLoops = false;
  /// For loops that no overload can reach, such as those of a directive. An
  /// edit must keep each token on its line, for diagnostics and `__LINE__`.
  EditedFiles Edits;
  /// Goes between the user's text and the generated code.
  std::string Preamble;
  std::string Warning;
};

/// The nested compile, while both its AST and its IR are alive.
struct LoweredFile {
  const Libraries &Known;
  clang::CodeGenerator &Generator;
  /// Of all front ends.
  llvm::ArrayRef<Kernel> Kernels;
};

struct FoundLoops {
  std::vector<SourceLoop> Loops;
  std::vector<Warning> Warnings;
  /// Replaces `editAST` in a rewritten file, which stock Clang compiles.
  std::string StandaloneEnding;
};

/// Which of a file's compiles it is.
enum class Compile : std::uint8_t { Nested, Host, Device };

/// An object serves one file. The members after `observe` are called in this
/// order, and only in the host pass.
class FrontEnd {
public:
  virtual ~FrontEnd() = default;

  /// The headers of its loops, unless they are Apollo's.
  virtual std::optional<Library> library() const { return std::nullopt; }

  /// Null, or what is to see that compile's AST before its code is generated.
  virtual std::unique_ptr<clang::ASTConsumer> observe(Compile /*Which*/) const {
    return nullptr;
  }

  /// Gets each token of the preprocessed file. One scan serves all front ends.
  virtual void scan(const clang::Token &Next,
                    const clang::SourceManager &Sources) = 0;

  /// `Source` is the main file, with the edits of earlier front ends.
  virtual llvm::Expected<Preparation> prepare(clang::CompilerInstance &Compiler,
                                              llvm::StringRef Source) = 0;

  /// The nested compile has failed. Returns whether it took back edits that may
  /// be the cause, and so the compile is to be tried again.
  virtual bool retract(const SourceErrors & /*Errors*/, Preparation & /*Own*/) {
    return false;
  }

  /// Reports each kernel that has one of its policy tags, and each of its loops
  /// that leads to no kernel. Nothing has been inlined yet.
  virtual FoundLoops findLoops(const LoweredFile &File,
                               const LoopFilter &Filter) = 0;

  /// Makes its library's reducers visible to the analysis, in any kernel. The
  /// static features have been measured by then.
  virtual void markReducers(clang::CodeGenerator & /*Generator*/) const {}

  /// Once all kernels are planned. It may take back the edits of loops that
  /// stay as written, whose plans must then have no key.
  virtual void review(llvm::MutableArrayRef<KernelPlan> /*Plans*/,
                      Preparation & /*Own*/) {}

  /// In the final compile, once the file is parsed and before its code is
  /// generated.
  virtual void editAST(const Libraries & /*Known*/,
                       llvm::ArrayRef<Kernel> /*Kernels*/) const {}
};

} // namespace apollo
