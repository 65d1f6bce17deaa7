// One colour and shape for each variant, throughout the page.
#pragma once

#include "report/findings.hpp"
#include "report/markup.hpp"

#include <map>
#include <string>

namespace apollo::tune {

class Palette {
public:
  /// The variants that matter most get the clearest colours.
  explicit Palette(const Findings &findings);

  /// The CSS class that colours an element and marks the points of a path.
  std::string class_of(const std::string &variant) const;

  void write_rules(Markup &out) const;
  void write_markers(Markup &out) const;
  /// The variant's mark and name.
  void write_label(Markup &out, const std::string &variant) const;
  /// A bar in which each variant has its share of the launches.
  void write_shares(Markup &out, const Choices &choices) const;

private:
  std::map<std::string, std::size_t> styles;
  std::size_t style_count = 0;
};

} // namespace apollo::tune
