// Text and numbers as they are stored, whatever the application's locale.
#pragma once

#include "support/strings.hpp"

#include <string>
#include <string_view>

namespace apollo::runtime {

inline constexpr std::size_t most_text_bytes = 4096;

/// What any text becomes when stored: bytes that are not UTF-8, and control
/// characters other than tab and newline, are spelled `\xNN`, and the whole is
/// cut to `most_text_bytes`. Stored text maps to itself. Apply it before
/// comparing live text with stored text.
std::string storable_text(std::string_view text);

/// Whether storable_text would change nothing.
bool is_storable(std::string_view text);

/// In quotes, on one line and shortened, for a message.
std::string excerpt(std::string_view text);

/// The shortest spelling that reads back as the same number.
std::string number_text(double number);

/// Likewise, but never with an exponent.
std::string decimal_text(double number);

/// Of a text that is one finite number, as C or Fortran prints it.
std::optional<double> parse_number(std::string_view text);

/// To that many significant digits, unless that is out of range.
double round_to_digits(double number, int digits);

/// A kind of file and its version, stored as `NAME-VERSION`.
struct Format {
  std::string_view name; ///< Such as `apollo-model`.
  unsigned version;

  std::string text() const;
  /// Why a file cannot be read that says `found` instead of text().
  std::string describe_mismatch(std::string_view found) const;
};

} // namespace apollo::runtime
