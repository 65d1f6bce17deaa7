// Puts the code of constructs into the text of their files. `#line` directives
// keep every token of the user's at its line and column.
#pragma once

#include "FrontEnd/OpenMP/Construct.h"
#include "Lower/Edits.h"

#include "clang/Basic/SourceLocation.h"
#include "llvm/ADT/ArrayRef.h"

namespace clang {
class LangOptions;
} // namespace clang

namespace apollo {

class FileEdits {
public:
  /// Keeps what it needs of a file that may be edited.
  void add(clang::FileID Id, const clang::SourceManager &Sources,
           const clang::LangOptions &Language);

  /// The text of every file that was added, with the constructs' edits. One
  /// that is left as written gets only its timer.
  EditedFiles apply(llvm::ArrayRef<Construct> All);

  /// The construct whose code is there, in the text that was made last.
  std::optional<std::size_t> constructAt(llvm::StringRef Path,
                                         std::size_t Offset) const;

  /// The user's that are defined before the main file starts.
  std::set<std::string> EarlyMacros;

private:
  /// What follows an `#elif`, `#else` or `#endif`.
  struct Branch {
    std::size_t If;
    std::size_t Offset;
    std::string Place;
  };

  struct Inserted {
    std::size_t Begin;
    std::size_t End;
    std::size_t Construct;
  };

  struct File {
    std::string Original;
    bool IsMain = false;
    std::vector<Branch> Branches;
    std::vector<Inserted> Code;
  };

  class Writer;

  std::map<std::string, File, std::less<>> Files;
};

} // namespace apollo
