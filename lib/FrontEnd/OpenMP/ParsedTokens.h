// The tokens that the parser saw, with macros expanded, and the way back from
// them to text.
#pragma once

#include "clang/Lex/Token.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"

#include <optional>
#include <string>
#include <vector>

namespace clang {
class Preprocessor;
class SourceManager;
} // namespace clang

namespace apollo {

struct TokenRange {
  std::size_t Begin = 0;
  std::size_t End = 0;

  bool contains(std::size_t Index) const {
    return Begin <= Index && Index < End;
  }
};

class ParsedTokens {
public:
  /// Starts to record. It must outlive the parse.
  explicit ParsedTokens(clang::Preprocessor &Source);
  /// Ends that. The rest needs it.
  void finish();

  const clang::Token &operator[](std::size_t Index) const { return All[Index]; }
  llvm::ArrayRef<clang::Token> in(TokenRange Range) const {
    return llvm::ArrayRef(All).slice(Range.Begin, Range.End - Range.Begin);
  }
  std::optional<std::size_t> indexOf(clang::SourceLocation Location) const;
  bool mentions(TokenRange Range, llvm::StringRef Name) const;

  /// All that the outermost macro around a token expands to, or else the token.
  TokenRange invocationAround(std::size_t Index) const;
  /// The text of the file that they come from. They must be whole invocations.
  clang::CharSourceRange fileRangeOf(TokenRange Range) const;

  /// Text that gives these tokens again, at the directive `Before`. It is as it
  /// was written, if that can be.
  std::optional<std::string> textOf(TokenRange Range, std::size_t Before) const;
  /// The same, with no macros. It is a prefix of that of any longer range.
  std::optional<std::string> expansionOf(TokenRange Range,
                                         std::size_t Before) const;

  /// Whether a second copy of the text would change or find another state of
  /// the preprocessor, as with `#define`, `#include` and `__COUNTER__`.
  bool changesPreprocessor(TokenRange Range) const;
  /// How many inclusions of the file gave any tokens.
  unsigned inclusionsOf(clang::FileID File) const;

  clang::SourceManager &sources() const;

private:
  class Changes;

  clang::SourceLocation fileLocationOf(std::size_t Index) const;
  bool wouldExpand(std::size_t Index, std::size_t Before) const;

  clang::Preprocessor &Source;
  std::vector<clang::Token> All;
  /// The tokens that follow those changes, in order.
  std::vector<std::size_t> AfterChanges;
  llvm::DenseMap<clang::SourceLocation, std::size_t> Indices;
  llvm::DenseSet<clang::FileID> Files;
};

/// Starts a line, on which what follows has the line and column of `Location`.
std::string placeAt(clang::SourceLocation Location,
                    const clang::SourceManager &Sources);

} // namespace apollo
