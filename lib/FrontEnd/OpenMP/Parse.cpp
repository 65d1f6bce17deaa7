#include "FrontEnd/OpenMP/Parse.h"

#include "FrontEnd/OpenMP/Constructs.h"
#include "FrontEnd/OpenMP/UninitialisedUses.h"
#include "Lower/Lower.h"

#include "clang/AST/ASTConsumer.h"
#include "clang/AST/DeclFriend.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/StmtOpenMP.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendAction.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/Support/xxhash.h"

using namespace clang;

namespace apollo {
namespace {

class ConstructFinder {
public:
  ConstructFinder(ASTContext &Context, const ParsedTokens &Tokens,
                  const UninitialisedUses &Warned, const ParseRequest &Wanted,
                  ParsedFile &Result)
      : Context(Context), Sources(Context.getSourceManager()), Tokens(Tokens),
        Warned(Warned), Wanted(Wanted), Known(Context), Result(Result) {
    for (const Library &Other : Wanted.OtherLibraries)
      Known.add(Other);
  }

  void find() {
    visit(*Context.getTranslationUnitDecl());
    for (auto &[Place, Seen] : Places)
      if (Seen.Count != Seen.Inclusions)
        leave(Result.Constructs[Seen.Construct]);
    for (const Construct &Each : Result.Constructs)
      if (Each.Timer != 0)
        Result.Text.add(Sources.getMainFileID(), Sources,
                        Context.getLangOpts());
  }

private:
  void visit(const DeclContext &Scope) {
    for (const Decl *Member : Scope.noload_decls())
      if (!Sources.isInSystemHeader(
              Sources.getExpansionLoc(Member->getLocation())))
        visit(Member);
  }

  void visit(const Decl *Member) {
    if (const auto *Friend = dyn_cast<FriendDecl>(Member))
      Member = Friend->getFriendDecl();
    if (const auto *Template = dyn_cast_or_null<TemplateDecl>(Member))
      Member = Template->getTemplatedDecl();
    const auto *Class = dyn_cast_or_null<CXXRecordDecl>(Member);
    if (Member == nullptr ||
        (Class != nullptr &&
         (Class->isLambda() ||
          isTemplateInstantiation(Class->getTemplateSpecializationKind()))))
      return;

    unsigned Numbers = 0;
    if (const auto *Function = dyn_cast<FunctionDecl>(Member)) {
      if (!Function->doesThisDeclarationHaveABody() ||
          Function->isTemplateInstantiation())
        return;
      if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(Function))
        for (const CXXCtorInitializer *Initialiser : Constructor->inits())
          visit(Initialiser->getInit(), *Function, Numbers);
      visit(Function->getBody(), *Function, Numbers);
    } else if (const auto *Variable = dyn_cast<VarDecl>(Member);
               Variable != nullptr && Variable->isFileVarDecl()) {
      visit(Variable->getInit(), *Variable, Numbers);
    } else if (const auto *Field = dyn_cast<FieldDecl>(Member)) {
      visit(Field->getInClassInitializer(), *Field, Numbers);
    }
    if (isa<DeclContext>(Member) && !isa<CapturedDecl>(Member))
      visit(*cast<DeclContext>(Member));
  }

  void visit(const Stmt *Code, const ValueDecl &Owner, unsigned &Numbers,
             bool IsCaptured = false) {
    forEachPart(Code, [&](const Stmt &Part) {
      if (const auto *Lambda = dyn_cast<LambdaExpr>(&Part);
          Lambda != nullptr && !IsCaptured &&
          Lambda->getCaptureDefault() != LCD_None) {
        visit(Lambda, Owner, Numbers, /*IsCaptured=*/true);
        return false;
      }
      const auto *Written = dyn_cast<OMPExecutableDirective>(&Part);
      if (Written != nullptr &&
          Known.isUserCode(Sources.getExpansionLoc(Written->getBeginLoc())))
        add(*Written, Owner, Numbers, IsCaptured);
      return Written == nullptr;
    });
  }

  void add(const OMPExecutableDirective &Written, const ValueDecl &Owner,
           unsigned &Numbers, bool IsCaptured) {
    Reader In(Tokens, Context, Written);
    Construct New = readConstruct(Written, In, Numbers);
    if (New.Loops.empty())
      return;
    const FileID File =
        Sources.getFileID(Sources.getExpansionLoc(Written.getBeginLoc()));
    Warned.check(Owner.getSourceRange(), In);
    // What this refuses can have no timer either.
    Reader Placing(Tokens, Context, Written);
    if (const auto *Function = dyn_cast<FunctionDecl>(&Owner);
        Function != nullptr && Function->isConstexpr())
      Placing.refuse({}, "it is in a constexpr function");
    if (File != Sources.getMainFileID())
      checkHeader(File, New, IsCaptured && Owner.isExternallyVisible(),
                  Placing);
    if (!Placing.WhyLeft)
      place(New.Edit, Placing);
    New.WhyLeft = In.WhyLeft ? In.WhyLeft : Placing.WhyLeft;
    if (New.WhyLeft)
      New.Edit.Text.clear();
    if (!Placing.WhyLeft && (!New.WhyLeft || isWorthTiming(Written, New))) {
      New.Timer = llvm::xxh3_64bits(New.Loops.front().Where.str()) | 1U;
      Result.Text.add(File, Sources, Context.getLangOpts());
      if (isRepeated(New, File))
        return;
    }
    Result.Constructs.push_back(std::move(New));
  }

  /// Another directive around a loop may hold far more than that loop.
  static bool isWorthTiming(const OMPExecutableDirective &Outermost,
                            const Construct &Left) {
    return Left.Loops.front().IsHostLoop &&
           (isOpenMPParallelDirective(Outermost.getDirectiveKind()) ||
            isa<OMPForDirective, OMPForSimdDirective>(Outermost));
  }

  void checkHeader(FileID File, const Construct &New, bool IsInSharedLambda,
                   Reader &In) const {
    if (!Wanted.MayEditHeaders)
      In.refuse({}, "a rewritten file cannot hold an edit to a header",
                "compile the original file with the plugin");
    while (Sources.getIncludeLoc(File).isValid())
      File = Sources.getFileID(Sources.getIncludeLoc(File));
    if (File != Sources.getMainFileID())
      In.refuse({}, "its header is included from the command line",
                "include it in the source instead");
    // Another file may leave it as written. Both must then capture in one
    // order, as they share the lambda's code.
    if (IsInSharedLambda &&
        (New.Loops.size() != 1 || namesVariablesFirst(In.Whole)))
      In.refuse({}, "its clauses decide the layout of a lambda in a header",
                "list that lambda's captures");
  }

  /// Whether anything but the loop itself could be the first to name one.
  bool namesVariablesFirst(TokenRange Whole) const {
    std::size_t End = Whole.Begin;
    while (Tokens[End].isNot(tok::annot_pragma_openmp_end))
      ++End;
    return Tokens[End + 1].isNot(tok::kw_for) ||
           llvm::any_of(
               std::array{"private", "firstprivate", "lastprivate", "shared",
                          "reduction", "if", "num_threads", "aligned",
                          "nontemporal"},
               [&](StringRef Clause) {
                 return llvm::any_of(
                     Tokens.in({Whole.Begin + 1, End}), [&](const Token &Each) {
                       return Each.getIdentifierInfo() != nullptr &&
                              Each.getIdentifierInfo()->getName() == Clause;
                     });
               });
  }

  void place(Insertion &Edit, Reader &In) const {
    const std::size_t Start = In.Whole.Begin;
    const TokenRange Invocation = Tokens.invocationAround(Start);
    const CharSourceRange Written = Tokens.fileRangeOf(Invocation);
    const auto [File, Begin] = Sources.getDecomposedLoc(Written.getBegin());
    Edit.Path = Sources.getFileEntryRefForID(File)->getName();
    Edit.Begin = Edit.End = Begin;
    Edit.PlaceOfBegin = Edit.PlaceOfEnd = placeAt(Written.getBegin(), Sources);
    // The first of several must be edited in the same way as the others.
    const TokenRange Rest{std::min(In.Whole.End, Invocation.End),
                          Invocation.End};
    if (Invocation.Begin == Start &&
        llvm::none_of(Tokens.in(Rest), [](const Token &Each) {
          return Each.is(tok::annot_pragma_openmp);
        }))
      return;

    const auto All = Tokens.expansionOf(Invocation, Start);
    const auto Before = Tokens.expansionOf({Invocation.Begin, Start}, Start);
    if (!All || !Before ||
        Tokens.changesPreprocessor({Invocation.Begin, Invocation.End + 1}))
      return In.refuse({}, "the macro around it cannot be expanded in place",
                       "start the macro with the directive");
    Edit.Expansion = *All;
    Edit.OffsetInExpansion = Before->size();
    Edit.End = Sources.getFileOffset(Written.getEnd());
    Edit.PlaceOfEnd = placeAt(Written.getEnd(), Sources);
  }

  /// A file has one text, however often it is included. So each inclusion must
  /// have the directive there, and want the same edit.
  bool isRepeated(const Construct &New, FileID File) {
    const auto [Entry, IsFirst] = Places.try_emplace(
        {Sources.getFileEntryForID(File), New.Edit.Begin,
         New.Edit.OffsetInExpansion},
        Sightings{Result.Constructs.size(), 0, Tokens.inclusionsOf(File)});
    Sightings &Seen = Entry->second;
    if (IsFirst ||
        std::tie(New.Edit.Path, New.Edit.Text, New.Edit.Expansion) ==
            std::tie(Result.Constructs[Seen.Construct].Edit.Path,
                     Result.Constructs[Seen.Construct].Edit.Text,
                     Result.Constructs[Seen.Construct].Edit.Expansion))
      ++Seen.Count;
    return !IsFirst;
  }

  static void leave(Construct &Repeated) {
    Repeated.leaveUntouched(Repeated.WhyLeft.value_or(
        Refusal{{},
                "its file is included several times, with other macros",
                "write it as a template"}));
  }

  struct Sightings {
    std::size_t Construct;
    unsigned Count;
    unsigned Inclusions;
  };

  ASTContext &Context;
  const SourceManager &Sources;
  const ParsedTokens &Tokens;
  const UninitialisedUses &Warned;
  const ParseRequest &Wanted;
  Libraries Known;
  ParsedFile &Result;
  std::map<std::tuple<const FileEntry *, std::size_t, std::size_t>, Sightings>
      Places;
};

std::set<std::string> usersMacrosAt(SourceLocation At, Preprocessor &Macros) {
  const SourceManager &Sources = Macros.getSourceManager();
  std::set<std::string> Names;
  for (const auto &[Name, State] : Macros.macros()) {
    const MacroInfo *Macro =
        Macros.getMacroDefinitionAtLoc(Name, At).getMacroInfo();
    if (Macro != nullptr && !Name->getName().starts_with("_") &&
        !Name->getName().starts_with("APOLLO_") &&
        !Sources.isInSystemHeader(Macro->getDefinitionLoc()))
      Names.insert(Name->getName().str());
  }
  return Names;
}

class ParseAction : public ASTFrontendAction {
public:
  ParseAction(const ParseRequest &Wanted, bool ShowsWarnings,
              ParsedFile &Result)
      : Wanted(Wanted), ShowsWarnings(ShowsWarnings), Result(Result) {}

private:
  class BodySkipper : public ASTConsumer {
  public:
    explicit BodySkipper(const llvm::StringSet<> &Paths) : Paths(Paths) {}

    bool shouldSkipFunctionBody(Decl *Function) override {
      const SourceManager &Sources =
          Function->getASTContext().getSourceManager();
      return !Paths.contains(Sources.getFilename(
          Sources.getExpansionLoc(Function->getLocation())));
    }

  private:
    const llvm::StringSet<> &Paths;
  };

  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &Compiler,
                                                 StringRef /*File*/) override {
    Compiler.getFrontendOpts().SkipFunctionBodies = true;
    return std::make_unique<BodySkipper>(Wanted.Paths);
  }

  void ExecuteAction() override {
    CompilerInstance &Compiler = getCompilerInstance();
    ParsedTokens Tokens(Compiler.getPreprocessor());
    const UninitialisedUses Warned(Compiler.getDiagnostics(), ShowsWarnings);
    ASTFrontendAction::ExecuteAction();
    Tokens.finish();
    if (Compiler.getDiagnostics().hasUncompilableErrorOccurred())
      return;
    ConstructFinder(Compiler.getASTContext(), Tokens, Warned, Wanted, Result)
        .find();
    const SourceManager &Sources = Compiler.getSourceManager();
    const FileID Main = Sources.getMainFileID();
    Result.Text.EarlyMacros = usersMacrosAt(Sources.getLocForStartOfFile(Main),
                                            Compiler.getPreprocessor());
    Result.Macros = usersMacrosAt(Sources.getLocForEndOfFile(Main),
                                  Compiler.getPreprocessor());
  }

  const ParseRequest &Wanted;
  bool ShowsWarnings;
  ParsedFile &Result;
};

} // namespace

llvm::Expected<ParsedFile> parseConstructs(CompilerInstance &Outer,
                                           StringRef Source,
                                           const ParseRequest &Wanted) {
  ParsedFile Result;
  ParseAction Action(Wanted, !Outer.getDiagnostics().getIgnoreAllWarnings(),
                     Result);
  if (llvm::Error Failure = runNested(Outer, Source, Action))
    return Failure;
  return Result;
}

} // namespace apollo
