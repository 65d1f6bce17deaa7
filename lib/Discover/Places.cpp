#include "Discover/Places.h"

#include "clang/Basic/FileManager.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/Support/Path.h"

using namespace clang;

namespace apollo {
namespace {

bool isAt(SourceLocation Location, const Place &Wanted,
          const SourceManager &Sources) {
  const PresumedLoc Here = Sources.getPresumedLoc(Location);
  return Here.isValid() && Here.getLine() == Wanted.Line &&
         llvm::sys::path::remove_leading_dotslash(Here.getFilename()) ==
             llvm::sys::path::remove_leading_dotslash(Wanted.File);
}

/// For files with #line, which may give several lines one number. A copy of
/// some code comes before the original, so the last is taken.
SourceLocation searchLines(FileID File, const Place &Wanted,
                           const SourceManager &Sources) {
  const StringRef Text = Sources.getBufferData(File);
  const SourceLocation Start = Sources.getLocForStartOfFile(File);
  for (std::size_t End = Text.size(); End != StringRef::npos;) {
    const std::size_t Break = Text.rfind('\n', End);
    const std::size_t Line = Break + 1;
    const SourceLocation Here = Start.getLocWithOffset(static_cast<int>(
        std::min<std::size_t>(Line + std::max(Wanted.Column, 1U) - 1, End)));
    if (Text.slice(Line, End).ltrim().take_front(5) != "#line" &&
        !Text.slice(Line, End).trim().empty() && isAt(Here, Wanted, Sources))
      return Here;
    End = Break;
  }
  return {};
}

} // namespace

Place placeOf(SourceLocation Location, const SourceManager &Sources) {
  const PresumedLoc At = Sources.getPresumedLoc(Location);
  return {At.getFilename(), At.getLine(), At.getColumn()};
}

SourceLocation locationOf(const Place &Wanted, const SourceManager &Sources) {
  if (Wanted.Line == 0)
    return {};
  const auto Entry = Sources.getFileManager().getOptionalFileRef(Wanted.File);
  const FileID File = Entry ? Sources.translateFile(*Entry) : FileID();
  if (File.isValid()) {
    const SourceLocation Direct = Sources.translateLineCol(
        File, Wanted.Line, std::max(Wanted.Column, 1U));
    if (Sources.getPresumedLineNumber(Direct) == Wanted.Line &&
        !Sources.getSLocEntry(File).getFile().hasLineDirectives())
      return Direct;
    if (const SourceLocation Found = searchLines(File, Wanted, Sources);
        Found.isValid())
      return Found;
  }
  return searchLines(Sources.getMainFileID(), Wanted, Sources);
}

} // namespace apollo
