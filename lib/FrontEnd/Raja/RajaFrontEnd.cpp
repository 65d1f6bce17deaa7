#include "FrontEnd/Raja/RajaFrontEnd.h"

#include "FrontEnd/Raja/Closure.h"
#include "FrontEnd/Raja/EntryPoints.h"
#include "FrontEnd/Raja/Loops.h"
#include "FrontEnd/Raja/Parts.h"
#include "FrontEnd/Raja/PluginCalls.h"
#include "FrontEnd/Raja/Preamble.h"
#include "FrontEnd/Raja/Redirection.h"
#include "FrontEnd/Raja/ResidencyGuards.h"
#include "Lower/ReducerNotes.h"
#include "Plan/KernelPlan.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Lex/Token.h"
#include "llvm/Support/Path.h"

using namespace clang;

namespace apollo {
namespace {

/// Ends the preamble, if RAJA's templates may be edited. So all passes agree.
constexpr const char *AllowsEdits =
    "namespace apollo::detail::raja { struct EditsAreAllowed {}; }\n";

/// The headers that apollo/raja.hpp can leave out.
constexpr std::array<StringRef, 6> Parts{"algorithms", "forall",  "index_sets",
                                         "nests",      "regions", "teams"};

class RajaObserver : public ASTConsumer {
public:
  explicit RajaObserver(Compile Which) : Which(Which) {}

private:
  void HandleTagDeclDefinition(TagDecl *Defined) override {
    if (auto *Instance = dyn_cast<ClassTemplateSpecializationDecl>(Defined);
        Instance != nullptr && MayEdit) {
      fillInReflection(*Instance);
    } else if (Defined->getName() == "EditsAreAllowed" &&
               outermostNamespaceOf(*Defined) == "apollo") {
      MayEdit = true;
      redirectRajaCalls(Defined->getASTContext());
    }
  }

  void HandleTranslationUnit(ASTContext &Context) override {
    if (MayEdit && Which != Compile::Host &&
        !Context.getDiagnostics().hasErrorOccurred())
      removePluginCalls(Context);
  }

  Compile Which;
  bool MayEdit = false;
};

class RajaFrontEnd : public FrontEnd {
public:
  explicit RajaFrontEnd(const FrontEndOptions &Options)
      : MayEdit(Options.MayEditHeaders) {
    if (!MayEdit)
      WhyUnreached = {{},
                      "a rewritten file can tune only a forall or a region",
                      "compile the file with the plugin"};
  }

private:
  std::optional<Library> library() const override {
    return Library{"RAJA",
                   "PolicyBaseT",
                   {{"apollo::detail::raja::Accumulating", 0},
                    {"apollo::detail::raja::Adapted", 0},
                    {"apollo::detail::raja::BlocksBins", 0},
                    {"apollo::detail::raja::InSegment", 0},
                    {"apollo::detail::raja::Nest", 0},
                    {"apollo::detail::raja::NestLambda", 0},
                    {"apollo::detail::raja::Own", 0},
                    {"apollo::detail::raja::Patched", 0},
                    {"apollo::detail::raja::Region", 0},
                    {"apollo::detail::raja::TeamLoop", 0},
                    {"apollo::detail::raja::TeamTile", 0},
                    {"apollo::detail::raja::WholeLaunch", 0},
                    {"RAJA::detail::icount_adapter", 1}}};
  }

  std::unique_ptr<ASTConsumer> observe(Compile Which) const override {
    return std::make_unique<RajaObserver>(Which);
  }

  void scan(const Token &Next, const SourceManager & /*Sources*/) override {
    OpensRaja |= FollowsKeyword && Next.is(tok::identifier) &&
                 Next.getIdentifierInfo()->isStr("RAJA");
    FollowsKeyword = Next.is(tok::kw_namespace);
  }

  Expected<Preparation> prepare(CompilerInstance &Compiler,
                                StringRef Source) override {
    // Under CUDA and HIP, RAJA's own back ends have the device.
    if (!OpensRaja || Compiler.getLangOpts().CUDA)
      return Preparation();
    Expected<Preparation> Own = prepareForRaja(Compiler, Source);
    HasLoops = Own && Own->MayHaveLoops;
    if (HasLoops && MayEdit)
      Own->Preamble += AllowsEdits;
    return Own;
  }

  /// Leaves out the part of the headers that an error leads through, or else
  /// all of them.
  bool retract(const SourceErrors &Errors, Preparation &Own) override {
    std::optional<std::string> Macro;
    for (const std::string &Path : llvm::make_first_range(Errors.Places)) {
      if (!HasLoops || !StringRef(Path).contains("apollo/detail/raja/"))
        continue;
      const StringRef Part = llvm::sys::path::stem(Path);
      Macro = "APOLLO_WITHOUT_RAJA";
      if (llvm::is_contained(Parts, Part)) {
        *Macro += "_" + Part.upper();
        break;
      }
    }
    const std::string Line = "#define " + Macro.value_or("") + "\n";
    if (!Macro || StringRef(Own.Preamble).contains(Line))
      return false;
    Own.Preamble.insert(0, Line);
    WhyUnreached = {{},
                    "Apollo does not recognise this part of RAJA (" +
                        Errors.Message + ")",
                    "use a release that Apollo's manual names"};
    return true;
  }

  FoundLoops findLoops(const LoweredFile &File,
                       const LoopFilter &Filter) override {
    if (!HasLoops)
      return {};
    if (MayEdit)
      markPluginCalls(File.Generator, File.Known.context());
    return Loops.find(File, Filter, WhyUnreached);
  }

  void markReducers(CodeGenerator &Generator) const override {
    noteHeldReducers(Generator, "RAJA", holdsThreadsTotal);
    noteArrayReducers(Generator, "RAJA", holdsThreadsBins);
  }

  void review(MutableArrayRef<KernelPlan> Plans,
              Preparation & /*Own*/) override {
    Loops.review(Plans);
  }

  void editAST(const Libraries &Known,
               ArrayRef<Kernel> Kernels) const override {
    guardRajaLoops(Known, Kernels);
  }

  bool MayEdit;
  bool OpensRaja = false;
  bool FollowsKeyword = false;
  bool HasLoops = false;
  std::optional<Refusal> WhyUnreached;
  RajaLoops Loops;
};

} // namespace

std::unique_ptr<FrontEnd> createRajaFrontEnd(const FrontEndOptions &Options) {
  return std::make_unique<RajaFrontEnd>(Options);
}

} // namespace apollo
