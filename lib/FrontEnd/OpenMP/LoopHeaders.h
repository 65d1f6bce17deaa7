// Reads a loop in OpenMP's canonical form. Clang has checked that it has one.
#pragma once

#include "FrontEnd/OpenMP/Reader.h"

#include <array>

namespace clang {
class VarDecl;
} // namespace clang

namespace apollo {

struct LoopHeader {
  /// Null for a range-based loop.
  const clang::VarDecl *Counter = nullptr;
  bool DeclaresCounter = false;
  /// The counter's declaration or first value, or else the range.
  TokenRange First;
  /// Of a range-based loop: the declaration before its colon.
  TokenRange Element;
  TokenRange Bound;
  bool MayBeBitField = false; ///< Its bound.
  /// Of the function in <apollo/openmp.hpp> that stands for its test.
  const char *Test = "";
  /// Empty if it is `ConstantStep`, which is otherwise only its sign.
  TokenRange Step;
  std::int64_t ConstantStep = 1;

  const clang::Stmt *Body = nullptr;
  TokenRange BodyTokens;

  /// All that is evaluated to count its iterations.
  std::array<TokenRange, 3> limits() const { return {First, Bound, Step}; }
};

LoopHeader readHeader(const clang::Stmt &Loop, Reader &In);

} // namespace apollo
