// The user's choice of which of another library's loops to tune.
#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace apollo {

/// Something that a loop can be picked by, or a glob for it.
struct Label {
  enum class Kind : std::uint8_t { File, Function, Name };

  Kind Is;
  std::string Text;

  /// As a pattern is written.
  std::string str() const;
};

/// Nothing unless it is `file:GLOB`, `function:GLOB` or `name:GLOB`.
std::optional<Label> parsePattern(llvm::StringRef Pattern);

struct LoopFilter {
  std::vector<Label> Included;
  std::vector<Label> Excluded;

  bool usesNames() const;
  /// Empty if the loop with these labels is to be tuned.
  std::string whyNot(llvm::ArrayRef<Label> Loop) const;
};

} // namespace apollo
