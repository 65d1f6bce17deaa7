// Reads and prints numbers whose type is known only at run time.
#pragma once

#include <apollo/detail/results.hpp>

#include <string>

namespace apollo::runtime {

using detail::results::Number;

inline bool is_floating(Number type) { return type.kind == 'f'; }

long double value_of(Number type, const char *bytes);
/// Zero for an integer.
long double epsilon_of(Number type);
/// With enough digits to tell it from its neighbours.
std::string text_of(Number type, const char *bytes);

/// Bit for bit, but all NaNs are alike: which one an operation returns depends
/// on the order of its operands.
bool are_identical(Number type, const char *one, const char *other);

/// Moves a normal floating-point number by about so many units of its last
/// place.
void perturb(Number type, char *bytes, int units);

} // namespace apollo::runtime
