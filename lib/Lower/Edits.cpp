#include "Lower/Edits.h"

#include "clang/Basic/FileManager.h"
#include "clang/Basic/SourceManager.h"

using namespace clang;

namespace apollo {
namespace {

void replaceText(SourceManager &Sources, FileEntryRef File, StringRef Text) {
  Sources.overrideFileContents(
      File, llvm::MemoryBuffer::getMemBufferCopy(Text, File.getName()));
  if (!Sources.isMainFile(File.getFileEntry()))
    return;
  // The old id has room only for the old size.
  const FileID Old = Sources.getMainFileID();
  Sources.setMainFileID(Sources.createFileID(
      *Sources.getFileEntryRefForID(Old), SourceLocation(),
      Sources.getFileCharacteristic(Sources.getLocForStartOfFile(Old))));
}

} // namespace

StringRef mainTextOf(const SourceManager &Sources) {
  return Sources.getBufferData(Sources.getMainFileID());
}

void appendToMainFile(SourceManager &Sources, const Twine &Text) {
  const FileID Main = Sources.getMainFileID();
  replaceText(Sources, *Sources.getFileEntryRefForID(Main),
              (Sources.getBufferData(Main) + Text).str());
}

llvm::Error applyEdits(SourceManager &Sources, const EditedFiles &Edits) {
  for (const auto &[Path, Text] : Edits) {
    llvm::Expected<FileEntryRef> File =
        Sources.getFileManager().getFileRef(Path);
    if (!File)
      return llvm::createFileError(Path, File.takeError());
    replaceText(Sources, *File, Text);
  }
  return llvm::Error::success();
}

} // namespace apollo
