// The plugin's options: -fplugin-arg-apollo-NAME[=VALUE], or --apollo-NAME.
#pragma once

#include "Support/LoopFilter.h"

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

#include <cstdint>
#include <optional>
#include <string>

namespace apollo {

enum class Remarks : std::uint8_t { None, Refusals, All };

struct Options {
  Remarks Shown = Remarks::Refusals;
  /// A file or a folder. Empty means the current folder.
  std::optional<std::string> SaveTo;
  LoopFilter Filter;
  bool TunesOpenMP = false;
};

/// The error of an unknown option lists the known ones.
llvm::Error parseOption(llvm::StringRef Argument, Options &Into);

} // namespace apollo
