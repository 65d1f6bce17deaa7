// HTML and SVG in which text from a file can only ever be text.
#pragma once

#include <string>
#include <string_view>

namespace apollo::tune {

/// A character array is markup, and goes in as it is. Any other string is
/// text: it is escaped, made printable and cut to a bounded length.
class Markup {
public:
  template <std::size_t size> Markup &operator<<(const char (&markup)[size]) {
    html.append(markup, size - 1);
    return *this;
  }
  Markup &operator<<(std::string_view text);
  /// To a tenth, which is enough for a coordinate.
  Markup &operator<<(double number);
  Markup &operator<<(std::size_t number);

  const std::string &str() const { return html; }

private:
  std::string html;
};

/// Up to the end of the shared style sheet, which it leaves open for more
/// rules.
void begin_page(Markup &out, const std::string &title);

/// A slip such as `-o model.json` must not replace the samples or the model.
void check_page_name(const std::string &path);

} // namespace apollo::tune
