#pragma once

#include <string>
#include <tuple>
#include <vector>

namespace apollo {

/// A position in the source as diagnostics show it, after any #line.
struct Place {
  std::string File;
  unsigned Line = 0;
  unsigned Column = 0;

  std::string str() const {
    return File + ":" + std::to_string(Line) + ":" + std::to_string(Column);
  }
  bool operator==(const Place &Other) const {
    return std::tie(Line, Column, File) ==
           std::tie(Other.Line, Other.Column, Other.File);
  }
};

/// Why a kernel lacks a variant.
struct Refusal {
  /// The access or call, then the calls that lead to it.
  std::vector<Place> Stack;
  std::string Reason;
  std::string Fix;
};

struct Warning {
  Place Where;
  std::string Message;
};

} // namespace apollo
