// Every kernel of Apollo's starts at a `forall`, and no code can call that
// without naming it. So a file has none if the name appears only where Apollo
// defines it.
#include "Discover/Libraries.h"

#include "Lower/Lower.h"

#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendAction.h"
#include "clang/Lex/HeaderSearchOptions.h"
#include "clang/Lex/Pragma.h"
#include "clang/Lex/Preprocessor.h"
#include "clang/Lex/PreprocessorOptions.h"

using namespace clang;

namespace apollo {
namespace {

/// The block of namespace apollo that defines `forall` is known by a private
/// name in it. A path would not do: preprocessed source may have none, and the
/// user's could look the same.
class Mentions {
public:
  void see(const Token &Next) {
    if (Next.is(tok::identifier))
      seeName(Next.getIdentifierInfo()->getName());
    else if (Next.is(tok::l_brace) && (Depth != 0 || FollowsApollo))
      ++Depth;
    else if (Next.is(tok::r_brace) && Depth != 0)
      --Depth;
    IsInDefinition &= Depth != 0;
    FollowsApollo = FollowsKeyword && Next.is(tok::identifier) &&
                    Next.getIdentifierInfo()->isStr("apollo");
    FollowsKeyword = Next.is(tok::kw_namespace);
  }

  Libraries libraries() const {
    const bool IsRenamedByMacro = HasSeenDefinition && !DefinesForall;
    return {Opened.Apollo && (HasUse || IsRenamedByMacro), Opened.Raja};
  }

private:
  void seeName(StringRef Name) {
    Opened.Apollo |= FollowsKeyword && Name == "apollo";
    Opened.Raja |= FollowsKeyword && Name == "RAJA";
    if (Name == "reject_box")
      IsInDefinition |= !std::exchange(HasSeenDefinition, true);
    if (Name == "forall")
      (IsInDefinition ? DefinesForall : HasUse) = true;
  }

  Libraries Opened;
  bool HasUse = false;
  bool DefinesForall = false;
  bool FollowsKeyword = false;
  bool FollowsApollo = false;
  /// Of braces, in namespace apollo.
  unsigned Depth = 0;
  bool IsInDefinition = false;
  bool HasSeenDefinition = false;
};

/// The clauses of an OpenMP directive hold code too.
class DirectiveReader : public PragmaHandler {
public:
  explicit DirectiveReader(Mentions &Found)
      : PragmaHandler("omp"), Found(Found) {}

  void HandlePragma(Preprocessor &Tokens, PragmaIntroducer /*Introducer*/,
                    Token &Next) override {
    for (; !Next.isOneOf(tok::eod, tok::eof); Tokens.Lex(Next))
      Found.see(Next);
  }

private:
  Mentions &Found;
};

class ScanForMentions : public PreprocessorFrontendAction {
public:
  Mentions Found;

private:
  void ExecuteAction() override {
    Preprocessor &Tokens = getCompilerInstance().getPreprocessor();
    Tokens.IgnorePragmas();
    DirectiveReader Directives(Found);
    Tokens.AddPragmaHandler(&Directives);
    Tokens.EnterMainSourceFile();
    for (Token Next{}; Next.isNot(tok::eof); Found.see(Next))
      Tokens.Lex(Next);
    Tokens.RemovePragmaHandler(&Directives);
  }
};

/// The scan does not see its tokens. Modules are always on in C++20, but only
/// an option can tell Clang where one is.
bool mayLoadPrecompiledCode(const CompilerInstance &Compiler) {
  if (!Compiler.getPreprocessorOpts().ImplicitPCHInclude.empty())
    return true;
  const HeaderSearchOptions &Search = Compiler.getHeaderSearchOpts();
  return Compiler.getLangOpts().Modules &&
         (Compiler.getLangOpts().ImplicitModules ||
          !Compiler.getFrontendOpts().ModuleFiles.empty() ||
          !Search.PrebuiltModuleFiles.empty() ||
          !Search.PrebuiltModulePaths.empty());
}

} // namespace

Libraries findLibraries(CompilerInstance &Outer, StringRef Source) {
  ScanForMentions Scan;
  // The real compile will find the same errors.
  llvm::consumeError(runNested(Outer, Source, Scan));
  Libraries Found = Scan.Found.libraries();
  Found.Apollo |= mayLoadPrecompiledCode(Outer);
  // RAJA's own back ends for these have the device.
  Found.Raja &= !Outer.getLangOpts().CUDA;
  return Found;
}

} // namespace apollo
