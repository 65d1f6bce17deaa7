#include "FrontEnd/Raja/Preamble.h"

#include "FrontEnd/Raja/EntryPoints.h"
#include "Lower/Lower.h"

#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendAction.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

#include <set>

using namespace clang;

namespace apollo {
namespace {

constexpr llvm::StringLiteral Inclusion = "#include <apollo/raja.hpp>\n";

/// A file may include itself.
constexpr llvm::StringLiteral AtTopLevel = "#if __INCLUDE_LEVEL__ == 0\n";

/// Collects the macros that would change Apollo's headers.
class MacroClashes : public PPCallbacks {
public:
  MacroClashes(const SourceManager &Sources, std::size_t UsersText,
               std::set<std::string> &Found)
      : Sources(Sources), UsersText(UsersText), Found(Found) {}

  /// Whether the preprocessor has passed the end of the user's text.
  bool hasReachedHeaders() const { return !Folder.empty(); }

  void FileChanged(SourceLocation Start, FileChangeReason Why,
                   SrcMgr::CharacteristicKind /*Kind*/,
                   FileID /*Previous*/) override {
    const auto [Includer, Offset] =
        Sources.getDecomposedIncludedLoc(Sources.getFileID(Start));
    if (Why == EnterFile && Includer == Sources.getMainFileID() &&
        Offset >= UsersText)
      Folder = (llvm::sys::path::parent_path(Sources.getFilename(Start)) + "/")
                   .str();
  }

  void MacroExpands(const Token &Use, const MacroDefinition &Macro,
                    SourceRange /*Range*/,
                    const MacroArgs * /*Arguments*/) override {
    if (!hasReachedHeaders() || !isInFolder(Use.getLocation()))
      return;
    const StringRef Name = Use.getIdentifierInfo()->getName();
    const SourceLocation Defined = Macro.getMacroInfo()->getDefinitionLoc();
    const bool IsStandard =
        Name.starts_with("_") ||
        (Sources.isInSystemHeader(Defined) && Name.upper() == Name);
    if (!IsStandard && !isInFolder(Defined) && !Name.starts_with("RAJA_"))
      Found.insert(Name.str());
  }

private:
  bool isInFolder(SourceLocation Location) const {
    return Sources.getFilename(Sources.getSpellingLoc(Location))
        .starts_with(Folder);
  }

  const SourceManager &Sources;
  std::size_t UsersText;
  std::set<std::string> &Found;
  std::string Folder;
};

/// Tells the tokens in the namespaces of libraries from the user's.
class LibraryScope {
public:
  bool isOpen() const { return Depth != 0; }

  void see(const Token &Previous, const Token &Next,
           const SourceManager &Sources) {
    if (Next.is(tok::l_brace) && (IsAnnounced || isOpen()))
      ++Depth;
    else if (Next.is(tok::r_brace) && isOpen())
      --Depth;
    if (Next.isOneOf(tok::l_brace, tok::semi))
      IsAnnounced = false;
    else if (Previous.is(tok::kw_namespace) && Next.is(tok::identifier))
      IsAnnounced = isLibrary(Next, Sources);
  }

private:
  static bool isLibrary(const Token &Namespace, const SourceManager &Sources) {
    const StringRef Name = Namespace.getIdentifierInfo()->getName();
    const StringRef File =
        Sources.getPresumedLoc(Namespace.getLocation()).getFilename();
    if (Name == "std" || Name.starts_with("__"))
      return Sources.isInSystemHeader(Namespace.getLocation());
    return llvm::is_contained({"RAJA", "camp", "apollo"}, Name) &&
           File.contains((Name + "/").str());
  }

  unsigned Depth = 0;
  bool IsAnnounced = false;
};

class ScanForRaja : public PreprocessorFrontendAction {
public:
  explicit ScanForRaja(std::size_t UsersText) : UsersText(UsersText) {}

  bool IsRealRaja = false;
  bool NamesEntryPoint = false;
  bool HasHeader = false;
  std::set<std::string> Clashes;

private:
  void ExecuteAction() override {
    Preprocessor &Tokens = getCompilerInstance().getPreprocessor();
    const SourceManager &Sources = Tokens.getSourceManager();
    auto Callbacks =
        std::make_unique<MacroClashes>(Sources, UsersText, Clashes);
    const MacroClashes &Progress = *Callbacks;
    Tokens.addPPCallbacks(std::move(Callbacks));
    Tokens.IgnorePragmas();
    Tokens.EnterMainSourceFile();
    LibraryScope Library;
    for (Token Next{}; Next.isNot(tok::eof);) {
      const Token Previous = Next;
      Tokens.Lex(Next);
      Library.see(Previous, Next, Sources);
      if (Next.isNot(tok::identifier))
        continue;
      const StringRef Name = Next.getIdentifierInfo()->getName();
      if (Library.isOpen()) {
        IsRealRaja |= Name == "PolicyBaseT";
        HasHeader |= Name == "guard_prototype";
      } else if (!Progress.hasReachedHeaders()) {
        NamesEntryPoint |=
            Name == RajaRegion || llvm::is_contained(RajaEntryPoints, Name);
      }
    }
  }

  std::size_t UsersText;
};

} // namespace

llvm::Expected<Preparation> prepareForRaja(CompilerInstance &Outer,
                                           StringRef Source) {
  const bool IsPreprocessed =
      Outer.getFrontendOpts().Inputs.front().getKind().isPreprocessed();
  ScanForRaja Scan(Source.size());
  std::string Text = Source.str() + "\n\n";
  if (!IsPreprocessed)
    Text += (AtTopLevel + Inclusion + "#endif\n").str();
  // The real compile will find the errors in the user's text.
  llvm::consumeError(runNested(Outer, Text, Scan));

  Preparation Result;
  if (!Scan.IsRealRaja || !Scan.NamesEntryPoint)
    return Result;
  if (!Scan.HasHeader && !IsPreprocessed)
    return llvm::createStringError(
        "it has RAJA loops, but <apollo/raja.hpp> is not found; compile with "
        "apollo-c++, or add Apollo's include folder with -I");
  Result.MayHaveLoops = Scan.HasHeader;
  if (!Scan.HasHeader)
    Result.Warning =
        "RAJA's loops in preprocessed source are not tuned, and do not see "
        "Resident data; compile the original source, or preprocess it with "
        "-include apollo/raja.hpp";
  if (IsPreprocessed)
    return Result;
  for (const std::string &Macro : Scan.Clashes)
    Result.Preamble += "#undef " + Macro + "\n";
  Result.Preamble += Inclusion;
  return Result;
}

} // namespace apollo
