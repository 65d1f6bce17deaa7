#include "check/results/numbers.hpp"

#include <apollo/detail/footprint.hpp>

#include <cmath>
#include <cstring>
#include <limits>
#include <sstream>

namespace apollo::runtime {
namespace {

/// Calls `visit` with the value, in its own type.
template <class Visit>
auto visit_number(Number type, const char *bytes, Visit visit) {
  const auto as = [&](auto value) {
    std::memcpy(&value, bytes, sizeof(value));
    return visit(value);
  };
  if (is_floating(type)) {
    if (type.size == sizeof(float))
      return as(0.0F);
    return type.size == sizeof(double) ? as(0.0) : as(0.0L);
  }
  const bool is_signed = type.kind == 'i';
  switch (type.size) {
  case 1:
    return is_signed ? as(std::int8_t{}) : as(std::uint8_t{});
  case 2:
    return is_signed ? as(std::int16_t{}) : as(std::uint16_t{});
  case 4:
    return is_signed ? as(std::int32_t{}) : as(std::uint32_t{});
  case 8:
    return is_signed ? as(std::int64_t{}) : as(std::uint64_t{});
  default:
    return as(detail::Wide{});
  }
}

} // namespace

long double value_of(Number type, const char *bytes) {
  return visit_number(
      type, bytes, [](auto value) { return static_cast<long double>(value); });
}

long double epsilon_of(Number type) {
  if (!is_floating(type))
    return 0;
  if (type.size == sizeof(float))
    return std::numeric_limits<float>::epsilon();
  return type.size == sizeof(double)
             ? std::numeric_limits<double>::epsilon()
             : std::numeric_limits<long double>::epsilon();
}

std::string text_of(Number type, const char *bytes) {
  return visit_number(type, bytes, [](auto value) {
    using Type = decltype(value);
    std::ostringstream text;
    text.imbue(std::locale::classic());
    if constexpr (std::is_same_v<Type, detail::Wide>) {
      text << std::fixed;
      text.precision(0);
      text << static_cast<long double>(value);
    } else {
      text.precision(std::numeric_limits<Type>::max_digits10);
      text << +value;
    }
    return text.str();
  });
}

bool are_identical(Number type, const char *one, const char *other) {
  if (std::memcmp(one, other, type.size) == 0)
    return true;
  if (!is_floating(type))
    return false;
  // A long double has padding.
  const long double first = value_of(type, one);
  const long double second = value_of(type, other);
  return (std::isnan(first) && std::isnan(second)) ||
         (first == second && std::signbit(first) == std::signbit(second));
}

void perturb(Number type, char *bytes, int units) {
  visit_number(type, bytes, [&](auto value) {
    using Type = decltype(value);
    if constexpr (std::is_floating_point_v<Type>) {
      const Type moved = value * (1 + (static_cast<Type>(units) *
                                       std::numeric_limits<Type>::epsilon()));
      if (std::isnormal(value) && std::isnormal(moved))
        std::memcpy(bytes, &moved, sizeof(moved));
    }
  });
}

} // namespace apollo::runtime
