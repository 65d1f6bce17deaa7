#include "report/axes.hpp"

#include <algorithm>
#include <cmath>

namespace apollo::tune {
namespace {

constexpr double chart_width = 440;
constexpr double chart_height = 280;
constexpr double plot_left = 56;
constexpr double plot_right = chart_width - 16;
constexpr double plot_top = 26;
constexpr double plot_bottom = chart_height - 42;
constexpr std::size_t most_ticks = 7;

double across(double position) {
  return plot_left + (position * (plot_right - plot_left));
}

double upwards(double position) {
  return plot_bottom - (position * (plot_bottom - plot_top));
}

/// Each of `digits` times each `step`th power of ten, from `low` to `high`.
std::vector<double> decade_ticks(double low, double high, int step,
                                 const std::vector<double> &digits) {
  std::vector<double> ticks;
  for (auto power = static_cast<int>(std::floor(std::log10(low)));
       power <= std::log10(high); ++power)
    for (const double digit : digits)
      if (const double tick = digit * std::pow(10.0, power);
          power % step == 0 && tick >= low && tick <= high)
        ticks.push_back(tick);
  return ticks;
}

} // namespace

Axis Axis::logarithmic(const char *title, double least, double most,
                       Label label) {
  // A span of at least 6 holds two ticks.
  const double span = most / least;
  const double margin = std::max(std::pow(span, 0.04), std::sqrt(6.5 / span));
  Axis axis{title, label, true, least / margin, most * margin, {}};
  axis.ticks = decade_ticks(axis.low, axis.high, 1, {1, 2, 5});
  for (int step = 1; axis.ticks.size() > most_ticks; ++step)
    axis.ticks = decade_ticks(axis.low, axis.high, step, {1});
  return axis;
}

Axis Axis::linear(const char *title, double least, double most, Label label) {
  Axis axis{title, label, false, least, most, {}};
  const double fifth = (most - least) / 5;
  const double step = decade_ticks(fifth, 10 * fifth, 1, {1, 2, 5}).front();
  const double first = std::ceil(least / step);
  for (int index = 0; (first + index) * step <= most; ++index)
    axis.ticks.push_back((first + index) * step);
  return axis;
}

double Axis::position(double value) const {
  return is_logarithmic ? std::log(value / low) / std::log(high / low)
                        : (value - low) / (high - low);
}

void Frame::open(Markup &out, const std::string &description) const {
  out << R"(<svg class="chart" role="img" viewBox="0 0 )" << chart_width << " "
      << chart_height << R"(" aria-label=")" << description
      << R"("><path class="grid" d=")";
  for (const double tick : x.ticks)
    out << "M" << across(x.position(tick)) << " " << plot_top << "V"
        << plot_bottom;
  for (const double tick : y.ticks)
    out << "M" << plot_left << " " << upwards(y.position(tick)) << "H"
        << plot_right;
  out << R"("/><path class="axis" d="M)" << plot_left << " " << plot_top << "V"
      << plot_bottom << "H" << plot_right << R"("/>)";

  const auto write_text = [&](double left, double top, std::string_view text) {
    out << R"(<text x=")" << left << R"(" y=")" << top << R"(">)" << text
        << "</text>";
  };
  write_text(0, 13, y.title);
  out << R"(<g text-anchor="end">)";
  for (const double tick : y.ticks)
    write_text(plot_left - 6, upwards(y.position(tick)) + 4, y.label(tick));
  out << R"(</g><g text-anchor="middle">)";
  for (const double tick : x.ticks)
    write_text(across(x.position(tick)), plot_bottom + 17, x.label(tick));
  write_text(across(0.5), chart_height - 5, x.title);
  out << "</g>";
}

void Frame::write_point(Markup &out, double x_value, double y_value) const {
  out << across(x.position(x_value)) << " " << upwards(y.position(y_value));
}

} // namespace apollo::tune
