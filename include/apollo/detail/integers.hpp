// LLVM's integers, for inspectors. An inspector may compute a value that the
// kernel would have skipped, so nothing here traps or is undefined.
#pragma once

#include <cstdint>
#include <type_traits>

namespace apollo::detail {

/// Operators treat it as signed, and wrap around.
template <unsigned Bits> struct Int {
  static constexpr unsigned unused = 64 - Bits;

  Int() = default;
  template <class T, std::enable_if_t<std::is_integral_v<T>, int> = 0>
  constexpr Int(T value)
      : bits(static_cast<std::uint64_t>(value) << unused >> unused) {}

  explicit operator bool() const { return bits != 0; }

  friend std::int64_t sext(Int a) {
    return static_cast<std::int64_t>(a.bits << unused) >> unused;
  }
  friend std::uint64_t zext(Int a) { return a.bits; }

  friend Int operator+(Int a, Int b) { return a.bits + b.bits; }
  friend Int operator-(Int a, Int b) { return a.bits - b.bits; }
  friend Int operator*(Int a, Int b) { return a.bits * b.bits; }
  friend Int operator&(Int a, Int b) { return a.bits & b.bits; }
  friend Int operator|(Int a, Int b) { return a.bits | b.bits; }
  friend Int operator^(Int a, Int b) { return a.bits ^ b.bits; }
  friend Int operator<<(Int a, Int b) { return a.bits << (b.bits % 64); }
  friend Int operator>>(Int a, Int b) { return sext(a) >> (b.bits % 64); }
  friend Int lshr(Int a, Int b) { return a.bits >> (b.bits % 64); }

  friend Int fshl(Int high, Int low, Int by) {
    const std::uint64_t shift = by.bits % Bits;
    return shift == 0 ? high : (high << shift) | lshr(low, Bits - shift);
  }
  friend Int ctpop(Int a) { return __builtin_popcountll(a.bits); }
  friend Int ctlz(Int a) { return a ? __builtin_clzll(a.bits) - unused : Bits; }
  friend Int cttz(Int a) { return ctpop((a & (0 - a)) - 1); }

  friend Int operator/(Int a, Int b) {
    if (sext(b) == 0 || sext(b) == -1)
      return a * b;
    return sext(a) / sext(b);
  }
  friend Int operator%(Int a, Int b) { return a - (a / b * b); }
  friend Int udiv(Int a, Int b) { return b.bits != 0 ? a.bits / b.bits : 0; }
  friend Int urem(Int a, Int b) { return a - (udiv(a, b) * b); }

  friend bool operator==(Int a, Int b) { return a.bits == b.bits; }
  friend bool operator!=(Int a, Int b) { return a.bits != b.bits; }
  friend bool operator<(Int a, Int b) { return sext(a) < sext(b); }
  friend bool operator<=(Int a, Int b) { return sext(a) <= sext(b); }
  friend bool operator>(Int a, Int b) { return sext(a) > sext(b); }
  friend bool operator>=(Int a, Int b) { return sext(a) >= sext(b); }

  std::uint64_t bits;
};

template <class T> std::uint64_t bits_of(T value) {
  std::uint64_t bits = 0;
  __builtin_memcpy(&bits, &value, sizeof(T));
  return bits;
}

template <class T> T from_bits(std::uint64_t bits) {
  if constexpr (std::is_floating_point_v<T>) {
    T value;
    __builtin_memcpy(&value, &bits, sizeof(T));
    return value;
  } else {
    return bits;
  }
}

inline std::int64_t to_signed(double value) {
  return value >= -0x1p63 && value < 0x1p63 ? static_cast<std::int64_t>(value)
                                            : 0;
}

inline std::uint64_t to_unsigned(double value) {
  return value > -1 && value < 0x1p64 ? static_cast<std::uint64_t>(value) : 0;
}

} // namespace apollo::detail
