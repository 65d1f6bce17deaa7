#include "FrontEnd/OpenMP/ParsedTokens.h"

#include "clang/Lex/Preprocessor.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace apollo {
namespace {

/// Only pragmas that end with their statement are, and no part of an `#if`.
bool isSelfContained(StringRef Text) {
  return llvm::none_of(llvm::split(Text, '\n'), [](StringRef Line) {
    Line = Line.ltrim();
    if (!Line.consume_front("#") && !Line.consume_front("%:"))
      return false;
    return !Line.ltrim().starts_with("pragma") || Line.contains("diagnostic") ||
           Line.contains("_macro");
  });
}

} // namespace

class ParsedTokens::Changes : public PPCallbacks {
public:
  explicit Changes(ParsedTokens &Tokens) : Tokens(Tokens) {}

private:
  void note(std::size_t Ahead = 0) {
    Tokens.AfterChanges.push_back(Tokens.All.size() + Ahead);
  }

  void FileChanged(SourceLocation /*At*/, FileChangeReason /*Why*/,
                   SrcMgr::CharacteristicKind /*Kind*/,
                   FileID /*Previous*/) override {
    note();
  }
  void MacroDefined(const Token & /*Name*/,
                    const MacroDirective * /*Macro*/) override {
    note();
  }
  void MacroUndefined(const Token & /*Name*/, const MacroDefinition & /*Macro*/,
                      const MacroDirective * /*Undefinition*/) override {
    note();
  }
  void MacroExpands(const Token &Name, const MacroDefinition & /*Macro*/,
                    SourceRange /*Range*/,
                    const MacroArgs * /*Arguments*/) override {
    // Arguments are expanded before their invocation gives its first token.
    if (Name.getIdentifierInfo()->isStr("__COUNTER__"))
      note(/*Ahead=*/1);
  }

  ParsedTokens &Tokens;
};

ParsedTokens::ParsedTokens(Preprocessor &Source) : Source(Source) {
  Source.setTokenWatcher([this](const Token &Next) { All.push_back(Next); });
  Source.addPPCallbacks(std::make_unique<Changes>(*this));
}

void ParsedTokens::finish() {
  Source.setTokenWatcher(nullptr);
  llvm::sort(AfterChanges);
  for (const auto &[Index, Each] : llvm::enumerate(All)) {
    const SourceLocation InFile = fileLocationOf(Index);
    if (InFile.isInvalid() || sources().isInSystemHeader(InFile))
      continue;
    Indices.try_emplace(Each.getLocation(), Index);
    Files.insert(sources().getFileID(InFile));
  }
}

SourceManager &ParsedTokens::sources() const {
  return Source.getSourceManager();
}

SourceLocation ParsedTokens::fileLocationOf(std::size_t Index) const {
  return sources().getExpansionLoc(All[Index].getLocation());
}

std::optional<std::size_t>
ParsedTokens::indexOf(SourceLocation Location) const {
  const auto Found = Indices.find(Location);
  return Found != Indices.end() ? std::optional(Found->second) : std::nullopt;
}

bool ParsedTokens::mentions(TokenRange Range, StringRef Name) const {
  return llvm::any_of(in(Range), [&](const Token &Each) {
    return Each.is(tok::identifier) &&
           Each.getIdentifierInfo()->getName() == Name;
  });
}

TokenRange ParsedTokens::invocationAround(std::size_t Index) const {
  const SourceLocation Start = fileLocationOf(Index);
  TokenRange Range{Index, Index + 1};
  while (Range.Begin > 0 && fileLocationOf(Range.Begin - 1) == Start)
    --Range.Begin;
  while (Range.End < All.size() && fileLocationOf(Range.End) == Start)
    ++Range.End;
  return Range;
}

CharSourceRange ParsedTokens::fileRangeOf(TokenRange Range) const {
  const CharSourceRange Last =
      sources().getExpansionRange(All[Range.End - 1].getLocation());
  return CharSourceRange::getCharRange(
      fileLocationOf(Range.Begin),
      Lexer::getAsCharRange(Last, sources(), Source.getLangOpts()).getEnd());
}

std::optional<std::string> ParsedTokens::textOf(TokenRange Range,
                                                std::size_t Before) const {
  if (Range.Begin == Range.End)
    return "";
  if (invocationAround(Range.Begin).Begin == Range.Begin &&
      invocationAround(Range.End - 1).End == Range.End &&
      !All[Range.End - 1].isAnnotation()) {
    bool IsInvalid = false;
    const StringRef Text = Lexer::getSourceText(
        fileRangeOf(Range), sources(), Source.getLangOpts(), &IsInvalid);
    if (!IsInvalid && isSelfContained(Text))
      return Text.str();
  }
  std::optional<std::string> Text = expansionOf(Range, Before);
  return Text ? StringRef(*Text).rtrim(' ').str() : Text;
}

/// As `f` in `#define f(x) f(x, 0)`, but not in `#define stderr stderr`.
bool ParsedTokens::wouldExpand(std::size_t Index, std::size_t Before) const {
  const IdentifierInfo *Name = All[Index].getIdentifierInfo();
  const MacroInfo *Macro =
      Name == nullptr
          ? nullptr
          : Source.getMacroDefinitionAtLoc(Name, fileLocationOf(Before))
                .getMacroInfo();
  if (Macro == nullptr)
    return false;
  if (Macro->isFunctionLike())
    return All[Index + 1].is(tok::l_paren);
  return Macro->getNumTokens() != 1 ||
         Macro->getReplacementToken(0).getIdentifierInfo() != Name;
}

std::optional<std::string> ParsedTokens::expansionOf(TokenRange Range,
                                                     std::size_t Before) const {
  const auto LineOf = [&](std::size_t Index) {
    return sources().getPresumedLineNumber(fileLocationOf(Index));
  };
  std::string Text;
  unsigned Line = LineOf(Range.Begin);
  bool IsInPragma = false;
  for (std::size_t Index = Range.Begin; Index < Range.End; ++Index) {
    const Token &Next = All[Index];
    for (; !IsInPragma && Line < LineOf(Index); ++Line)
      Text += '\n';
    if (Next.isOneOf(tok::annot_pragma_openmp, tok::annot_pragma_openmp_end)) {
      IsInPragma = Next.is(tok::annot_pragma_openmp);
      Text += "\n#line " + std::to_string(Line) +
              (IsInPragma ? "\n#pragma omp " : "\n");
    } else if (Next.isNot(tok::annot_pragma_loop_hint)) {
      if (Next.isAnnotation() || wouldExpand(Index, Before))
        return std::nullopt;
      Text += Source.getSpelling(Next) + ' ';
    }
  }
  return Text;
}

bool ParsedTokens::changesPreprocessor(TokenRange Range) const {
  const auto Next = llvm::upper_bound(AfterChanges, Range.Begin);
  return Next != AfterChanges.end() && *Next < Range.End;
}

unsigned ParsedTokens::inclusionsOf(FileID File) const {
  return llvm::count_if(Files, [&](FileID Other) {
    return sources().getFileEntryForID(Other) ==
           sources().getFileEntryForID(File);
  });
}

std::string placeAt(SourceLocation Location, const SourceManager &Sources) {
  const PresumedLoc At = Sources.getPresumedLoc(Location);
  return "\n#line " + std::to_string(At.getLine()) + "\n" +
         std::string(At.getColumn() - 1, ' ');
}

} // namespace apollo
