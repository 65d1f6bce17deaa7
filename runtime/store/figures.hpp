// Figures and names as people read them, in the runtime's report and the
// tools'.
#pragma once

#include <string>
#include <string_view>

namespace apollo::runtime {

/// As printf would print it.
std::string formatted(const char *format, double number);
/// 0.1234 is "12.3%".
inline std::string percent(double share) {
  return formatted("%.1f%%", 100 * share);
}
/// All before the point, and at least three in all.
std::string three_digits(double number);
/// Three digits and a unit: "1.25 ms".
std::string duration_text(double seconds);
/// Likewise: "1.25 MB".
std::string bytes_text(double bytes);
/// "1,234,567".
std::string count_text(double count);

/// Of UTF-8.
std::size_t characters_in(std::string_view text);
/// `text` with its middle left out if it has more than `most_bytes`.
std::string shortened(std::string_view text, std::size_t most_bytes);
/// In lines of `width`, but for longer words. The second and later ones are
/// indented by `hanging` more than the first.
std::string paragraph(std::string_view text, std::size_t width,
                      std::size_t indent = 0, std::size_t hanging = 0);

} // namespace apollo::runtime
