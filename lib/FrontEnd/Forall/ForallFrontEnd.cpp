#include "FrontEnd/Forall/ForallFrontEnd.h"

#include "Discover/Lookup.h"
#include "FrontEnd/Forall/Bounds.h"
#include "FrontEnd/Forall/Mentions.h"

#include "clang/Frontend/CompilerInstance.h"
#include "clang/Lex/HeaderSearchOptions.h"
#include "clang/Lex/PreprocessorOptions.h"

using namespace clang;

namespace apollo {
namespace {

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

/// Nothing for the tag of another front end.
std::optional<Policy> policyOf(const CXXRecordDecl *Tag) {
  if (Tag == nullptr || !Tag->getDeclContext()->Equals(
                            namespaceAt("apollo", Tag->getASTContext())))
    return std::nullopt;
  const auto *Found = llvm::find(PolicyNames, Tag->getName());
  // A macro may have renamed it.
  return Found == PolicyNames.end()
             ? Policy::Serial
             : static_cast<Policy>(Found - PolicyNames.begin());
}

bool launches(const FunctionDecl &Forall, const Kernel &K,
              ASTContext &Context) {
  const TemplateArgumentList &Arguments =
      *Forall.getTemplateSpecializationArgs();
  QualType Body = Arguments.asArray().back().getAsType().getNonReferenceType();
  if (Body->isFunctionType())
    Body = Context.getPointerType(Body);
  const QualType Indices = Arguments[1].getAsType();
  return Arguments[0].getAsType()->getAsCXXRecordDecl() == K.PolicyTag &&
         Context.hasSameType(Body, K.Callable) &&
         (Context.hasSameType(Indices, K.Index) ||
          (!Indices->isRecordType() && !K.Index->isRecordType()));
}

std::optional<LoopSite> firstCall(const Kernel &K, const Libraries &Known) {
  ASTContext &Context = Known.context();
  for (const NamedDecl *Overload :
       namespaceAt("apollo", Context)->lookup(&Context.Idents.get("forall")))
    if (const auto *Template = dyn_cast<FunctionTemplateDecl>(Overload))
      for (const FunctionDecl *Call : Template->specializations())
        if (launches(*Call, K, Context) &&
            Known.isUserCode(Call->getPointOfInstantiation()))
          return siteAt(Call->getPointOfInstantiation(), Context);
  return std::nullopt;
}

class ForallFrontEnd : public FrontEnd {
  void scan(const Token &Next, const SourceManager & /*Sources*/) override {
    Mentions.see(Next);
  }

  Expected<Preparation> prepare(CompilerInstance &Compiler,
                                StringRef /*Source*/) override {
    Preparation Result;
    Result.MayHaveLoops =
        Mentions.mayBeCalled() || mayLoadPrecompiledCode(Compiler);
    return Result;
  }

  FoundLoops findLoops(const LoweredFile &File,
                       const LoopFilter & /*Filter*/) override {
    FoundLoops Found;
    for (const Kernel &K : File.Kernels) {
      const std::optional<Policy> Runs = policyOf(K.PolicyTag);
      if (!Runs)
        continue;
      SourceLoop &Loop = Found.Loops.emplace_back();
      Loop.Bound = &K;
      Loop.Site = siteOf(K, [&] { return firstCall(K, File.Known); });
      Loop.Spelling.Call = "forall";
      Loop.Spelling.Policy = nameOf(*Runs);
      Loop.Contract.Runs = *Runs;
      Loop.Contract.AllowsLanes = true;
      Loop.Contract.HasOneIteration = hasOneIteration(K, File.Generator);
    }
    return Found;
  }

  ForallMentions Mentions;
};

} // namespace

std::unique_ptr<FrontEnd> createForallFrontEnd() {
  return std::make_unique<ForallFrontEnd>();
}

} // namespace apollo
