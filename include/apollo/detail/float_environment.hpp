#pragma once

#ifndef __x86_64__
#include <cfenv>
#endif

namespace apollo::detail {

/// Whether this thread traps no floating-point exception, and rounds to
/// nearest. If not, a program can tell work that was done only in case it is
/// needed, as in the lanes of a vector, or while compiling.
inline bool has_default_float_environment() {
#ifdef __x86_64__
  constexpr unsigned masks = 0x1F80;
  constexpr unsigned rounding = 0x6000;
  unsigned control = 0;
  __asm__ volatile("stmxcsr %0" : "=m"(control));
  return (control & (masks | rounding)) == masks;
#else
  return fegetexcept() == 0 && std::fegetround() == FE_TONEAREST;
#endif
}

} // namespace apollo::detail
