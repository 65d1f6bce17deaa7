// Parses a file as it was written, to find its OpenMP constructs. It skips the
// functions of files that have none.
#pragma once

#include "Discover/Libraries.h"
#include "FrontEnd/OpenMP/FileEdits.h"

#include "llvm/ADT/StringSet.h"
#include "llvm/Support/Error.h"

namespace clang {
class CompilerInstance;
} // namespace clang

namespace apollo {

struct ParseRequest {
  /// The files that have directives, and those that include them.
  llvm::StringSet<> Paths;
  /// Their directives are their own front ends' business.
  std::vector<Library> OtherLibraries;
  bool MayEditHeaders = true;
};

struct ParsedFile {
  std::vector<Construct> Constructs;
  FileEdits Text;
  /// The user's, which could change the headers that are included at the end.
  std::set<std::string> Macros;
};

llvm::Expected<ParsedFile> parseConstructs(clang::CompilerInstance &Outer,
                                           llvm::StringRef Source,
                                           const ParseRequest &Wanted);

} // namespace apollo
