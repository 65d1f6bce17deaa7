// Finds the code that was put in front of directives again, in the nested
// compile, and judges what only its instances and their IR can show.
#pragma once

#include "FrontEnd/FrontEnd.h"
#include "FrontEnd/OpenMP/Parse.h"

namespace apollo {

// Reasons why a loop is not tuned.
inline constexpr const char *LeftToOpenMP = "it is left to OpenMP";
inline constexpr const char *NeverRun = "nothing in this file runs it";

struct DirectiveLoop {
  SourceLoop Loop;
  std::size_t Construct;
};

/// One for each instance of each directive, or one if it has none.
std::vector<DirectiveLoop> findLaunches(const ParsedFile &Parsed,
                                        const LoweredFile &File,
                                        const LoopFilter &Filter);

/// Whether it is the held reducer of `apollo/detail/openmp/reductions.hpp`.
bool isOpenMPTotal(const clang::CXXRecordDecl *Class);

} // namespace apollo
