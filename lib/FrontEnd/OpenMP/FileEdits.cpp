#include "FrontEnd/OpenMP/FileEdits.h"

#include "FrontEnd/OpenMP/ParsedTokens.h"
#include "FrontEnd/OpenMP/Printing.h"

#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Lexer.h"
#include "llvm/Support/FormatVariadic.h"

using namespace clang;

namespace apollo {
namespace {

// The directive's own text, which follows, gets the warnings.
constexpr llvm::StringLiteral Quiet =
    "#pragma clang diagnostic push\n"
    "#pragma clang diagnostic ignored \"-Weverything\"";
constexpr llvm::StringLiteral Loud = "\n#pragma clang diagnostic pop";
constexpr llvm::StringLiteral ByteOrderMark = "\xEF\xBB\xBF";

} // namespace

void FileEdits::add(FileID Id, const SourceManager &Sources,
                    const LangOptions &Language) {
  const auto [Entry, IsNew] =
      Files.try_emplace(Sources.getFileEntryRefForID(Id)->getName().str());
  if (!IsNew)
    return;
  File &New = Entry->second;
  New.Original = Sources.getBufferData(Id);
  New.IsMain = Id == Sources.getMainFileID();

  Lexer Raw(Id, Sources.getBufferOrFake(Id), Sources, Language);
  std::vector<std::size_t> Open;
  std::optional<std::size_t> Continued;
  bool FollowsHash = false;
  Token Next{};
  for (Raw.LexFromRawLexer(Next); Next.isNot(tok::eof);
       Raw.LexFromRawLexer(Next)) {
    const std::size_t Offset = Sources.getFileOffset(Next.getLocation());
    if (Continued && Next.isAtStartOfLine()) {
      New.Branches.push_back(
          {*Continued, Offset, placeAt(Next.getLocation(), Sources)});
      Continued.reset();
    }
    const StringRef Name = FollowsHash && Next.is(tok::raw_identifier)
                               ? Next.getRawIdentifier()
                               : "";
    FollowsHash = Next.is(tok::hash) && Next.isAtStartOfLine();
    if (Name.starts_with("if"))
      Open.push_back(Offset);
    else if (!Open.empty() && (Name.starts_with("el") || Name == "endif"))
      Continued = Open.back();
    if (!Open.empty() && Name == "endif")
      Open.pop_back();
  }
}

class FileEdits::Writer {
public:
  Writer(File &Edited, ArrayRef<Construct> All) : Edited(Edited), All(All) {
    Edited.Code.clear();
  }

  void includeHeader(const std::set<std::string> &Macros) {
    copyUpTo(StringRef(Edited.Original).starts_with(ByteOrderMark)
                 ? ByteOrderMark.size()
                 : 0);
    Text += Quiet;
    for (const std::string &Name : Macros)
      Text += llvm::formatv("\n#pragma push_macro(\"{0}\")\n#undef {0}", Name);
    Text += "\n#include <apollo/openmp.hpp>";
    for (const std::string &Name : Macros)
      Text += llvm::formatv("\n#pragma pop_macro(\"{0}\")", Name);
    Text += (Loud + "\n#line 1\n").str();
  }

  /// Those of one invocation of a macro, or one that is in none.
  void insert(ArrayRef<std::size_t> Constructs) {
    const Insertion &First = All[Constructs.front()].Edit;
    copyUpTo(First.Begin);
    Text += (StringRef(Text).rtrim(" \t").ends_with("\n") ? "" : "\n");
    Text += Quiet;
    std::size_t Expanded = 0;
    for (const std::size_t Number : Constructs) {
      const Insertion &Edit = All[Number].Edit;
      const std::size_t Begin = Text.size();
      expand(First, Expanded, Edit.OffsetInExpansion);
      Text +=
          (All[Number].WhyLeft ? "\n" : Edit.Text) + timerBefore(All[Number]);
      Edited.Code.push_back({Begin, Text.size(), Number});
    }
    expand(First, Expanded, First.Expansion.size());
    Edited.Code.back().End = Text.size();
    Text += (Loud + First.PlaceOfEnd).str();
    Copied = First.End;
    LastEdit = First.Begin;
  }

  std::string finish() {
    copyUpTo(Edited.Original.size());
    return std::move(Text);
  }

private:
  void expand(const Insertion &Edit, std::size_t &From, std::size_t To) {
    if (From != To)
      Text += Edit.PlaceOfBegin + Edit.Expansion.substr(From, To - From);
    From = To;
  }

  /// A device pass may skip the branch of an `#if` that has an edit, with its
  /// `#line`, and must still find the user's target regions at their lines.
  void copyUpTo(std::size_t End) {
    for (const Branch &Each : Edited.Branches) {
      if (!LastEdit || *LastEdit < Each.If || Each.Offset < Copied ||
          Each.Offset >= End)
        continue;
      Text += Edited.Original.substr(Copied, Each.Offset - Copied) + Each.Place;
      Copied = Each.Offset;
    }
    Text += Edited.Original.substr(Copied, End - Copied);
    Copied = End;
  }

  File &Edited;
  ArrayRef<Construct> All;
  std::string Text;
  std::size_t Copied = 0;
  std::optional<std::size_t> LastEdit;
};

EditedFiles FileEdits::apply(ArrayRef<Construct> All) {
  std::map<StringRef, std::map<std::size_t, std::vector<std::size_t>>> Wanted;
  for (const auto &[Number, Each] : llvm::enumerate(All))
    if (Each.Timer != 0)
      Wanted[Each.Edit.Path][Each.Edit.Begin].push_back(Number);
  const bool HasAny = !Wanted.empty();

  EditedFiles Result;
  for (auto &[Path, Edited] : Files) {
    Writer Out(Edited, All);
    if (Edited.IsMain && HasAny)
      Out.includeHeader(EarlyMacros);
    for (const auto &Constructs : llvm::make_second_range(Wanted[Path]))
      Out.insert(Constructs);
    Result[Path] = Out.finish();
  }
  return Result;
}

std::optional<std::size_t> FileEdits::constructAt(StringRef Path,
                                                  std::size_t Offset) const {
  if (const auto Found = Files.find(Path); Found != Files.end())
    for (const Inserted &Code : Found->second.Code)
      if (Code.Begin <= Offset && Offset < Code.End)
        return Code.Construct;
  return std::nullopt;
}

} // namespace apollo
