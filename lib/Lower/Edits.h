// Changes what a compile reads. No file on disk is touched.
#pragma once

#include "llvm/ADT/Twine.h"
#include "llvm/Support/Error.h"

#include <map>
#include <string>

namespace clang {
class SourceManager;
} // namespace clang

namespace apollo {

/// The whole new text of the main file or of a header, by its path.
using EditedFiles = std::map<std::string, std::string>;

llvm::StringRef mainTextOf(const clang::SourceManager &Sources);

// Call these before parsing starts. Each ends the life of the old text.

void appendToMainFile(clang::SourceManager &Sources, const llvm::Twine &Text);

/// Nested compiles see the edits too. Fails if a file does not exist.
llvm::Error applyEdits(clang::SourceManager &Sources, const EditedFiles &Edits);

} // namespace apollo
