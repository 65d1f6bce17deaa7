// A module for clang-tidy 19, which would spend most of its time matching code
// in system headers and then hide what it found there.
#include "clang-tidy/ClangTidyCheck.h"
#include "clang-tidy/ClangTidyModule.h"
#include "clang-tidy/ClangTidyModuleRegistry.h"

#include <vector>

namespace {

using clang::ast_matchers::MatchFinder;

/// The translation unit is matched before its children are walked, so this can
/// narrow the walk for all other checks.
class SkipSystemHeaders : public clang::tidy::ClangTidyCheck {
public:
  using ClangTidyCheck::ClangTidyCheck;

  void registerMatchers(MatchFinder *Finder) override {
    Finder->addMatcher(clang::ast_matchers::translationUnitDecl(), this);
  }

  void check(const MatchFinder::MatchResult &Result) override {
    Context = Result.Context;
    std::vector<clang::Decl *> Own;
    for (clang::Decl *Member : Context->getTranslationUnitDecl()->decls())
      if (!Result.SourceManager->isInSystemHeader(Member->getLocation()))
        Own.push_back(Member);
    Context->setTraversalScope(Own);
  }

  /// The static analyser comes next, and follows calls into libraries.
  void onEndOfTranslationUnit() override {
    Context->setTraversalScope({Context->getTranslationUnitDecl()});
  }

private:
  clang::ASTContext *Context = nullptr;
};

class Module : public clang::tidy::ClangTidyModule {
  void addCheckFactories(clang::tidy::ClangTidyCheckFactories &All) override {
    All.registerCheck<SkipSystemHeaders>("apollo-skip-system-headers");
  }
};

const clang::tidy::ClangTidyModuleRegistry::Add<Module>
    Registration("apollo", "Keeps checks out of system headers");

} // namespace
