#include "Lower/Tokens.h"

#include "Lower/Lower.h"

#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendAction.h"
#include "clang/Lex/Pragma.h"
#include "clang/Lex/Preprocessor.h"

using namespace clang;

namespace apollo {
namespace {

/// The clauses of an OpenMP directive hold code too.
class DirectiveReader : public PragmaHandler {
public:
  explicit DirectiveReader(TokenVisitor Visit)
      : PragmaHandler("omp"), Visit(Visit) {}

  void HandlePragma(Preprocessor &Tokens, PragmaIntroducer /*Introducer*/,
                    Token &Next) override {
    for (; !Next.isOneOf(tok::eod, tok::eof); Tokens.Lex(Next))
      Visit(Next, Tokens.getSourceManager());
  }

private:
  TokenVisitor Visit;
};

class ScanAction : public PreprocessorFrontendAction {
public:
  explicit ScanAction(TokenVisitor Visit) : Visit(Visit) {}

private:
  void ExecuteAction() override {
    Preprocessor &Tokens = getCompilerInstance().getPreprocessor();
    Tokens.IgnorePragmas();
    DirectiveReader Directives(Visit);
    Tokens.AddPragmaHandler(&Directives);
    Tokens.EnterMainSourceFile();
    for (Token Next{}; Next.isNot(tok::eof);
         Visit(Next, Tokens.getSourceManager()))
      Tokens.Lex(Next);
    Tokens.RemovePragmaHandler(&Directives);
  }

  TokenVisitor Visit;
};

} // namespace

void forEachToken(CompilerInstance &Outer, StringRef Source,
                  TokenVisitor Visit) {
  ScanAction Scan(Visit);
  // The real compile will find the same errors.
  llvm::consumeError(runNested(Outer, Source, Scan));
}

} // namespace apollo
