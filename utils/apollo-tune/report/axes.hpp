// The scales, grid and labels of a chart.
#pragma once

#include "report/markup.hpp"

#include <string>
#include <vector>

namespace apollo::tune {

struct Axis {
  using Label = std::string (*)(double);

  /// From a little below `least` to a little above `most`, both positive.
  static Axis logarithmic(const char *title, double least, double most,
                          Label label);
  static Axis linear(const char *title, double least, double most, Label label);

  /// From 0 at one end to 1 at the other.
  double position(double value) const;

  const char *title;
  Label label;
  bool is_logarithmic;
  double low;
  double high;
  std::vector<double> ticks;
};

struct Frame {
  Axis x;
  Axis y;

  /// Opens an <svg> with both axes, for the caller to draw in and close.
  void open(Markup &out, const std::string &description) const;
  /// Adds "X Y" to a path.
  void write_point(Markup &out, double x_value, double y_value) const;
};

} // namespace apollo::tune
