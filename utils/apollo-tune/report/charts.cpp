// The figures of one kernel.
#include "report/axes.hpp"
#include "report/formatting.hpp"
#include "report/page.hpp"

#include <algorithm>
#include <limits>

namespace apollo::tune {
namespace {

constexpr std::size_t most_series = 12;
constexpr unsigned most_classes_with_large_marks = 22;

/// "20k", "1M".
std::string size_label(double size) {
  if (size < 1)
    return "";
  for (const char *suffix : {"", "k", "M", "G"}) {
    if (size < 999.5)
      return count_text(size) + suffix;
    size /= 1000;
  }
  return count_text(size) + "T";
}

Axis size_axis(const KernelFindings &kernel) {
  return Axis::logarithmic("elements in a launch",
                           kernel.sizes.begin()->second.typical,
                           kernel.sizes.rbegin()->second.typical, size_label);
}

/// The default first, then those that come closest to being the fastest.
std::vector<std::string> variants_by_priority(const KernelFindings &kernel) {
  LaunchesByVariant priorities;
  for (const auto &[size_class, size] : kernel.sizes) {
    const double best = size.fastest().second.seconds_per_element;
    for (const auto &[variant, timing] : size.timings) {
      const double priority = variant == kernel.subject.default_variant
                                  ? 2
                                  : best / timing.seconds_per_element;
      priorities[variant] = std::max(priorities[variant], priority);
    }
  }
  return mapped(largest_first(priorities), &NamedNumber::first);
}

Axis time_axis(const KernelFindings &kernel,
               const std::vector<std::string> &variants) {
  double least = std::numeric_limits<double>::infinity();
  double most = 0;
  for (const auto &[size_class, size] : kernel.sizes)
    for (const std::string &variant : variants)
      if (const auto found = size.timings.find(variant);
          found != size.timings.end()) {
        least = std::min(least, found->second.seconds_per_element);
        most = std::max(most, found->second.seconds_per_element);
      }
  return Axis::logarithmic("time per element", least, most, duration_text);
}

/// The line breaks where the kernel ran but this variant was not measured.
void write_series(Markup &out, const Frame &frame, const KernelFindings &kernel,
                  const std::string &variant) {
  bool continues = false;
  for (const auto &[size_class, size] : kernel.sizes) {
    const auto found = size.timings.find(variant);
    if (found != size.timings.end()) {
      out << (continues ? "L" : "M");
      frame.write_point(out, size.typical, found->second.seconds_per_element);
    }
    continues = found != size.timings.end();
  }
}

/// A variant and a note.
using LegendEntry = std::pair<std::string, std::string>;

/// There would be `count` entries with no limit.
void write_legend(Markup &out, const std::vector<LegendEntry> &entries,
                  std::size_t count, const Palette &palette) {
  out << R"(<ul class="legend">)";
  for (const auto &[variant, note] : entries) {
    out << "<li>";
    palette.write_label(out, variant);
    if (!note.empty())
      out << " <small>" << note << "</small>";
    out << "</li>";
  }
  if (count > most_series)
    out << "<li>" << counted(count - most_series, "more variant") << "</li>";
  out << "</ul>";
}

} // namespace

void write_time_chart(Markup &out, const KernelFindings &kernel,
                      const Palette &palette) {
  std::vector<std::string> variants = variants_by_priority(kernel);
  const std::size_t count = variants.size();
  variants.resize(std::min(count, most_series));
  const Frame frame{size_axis(kernel), time_axis(kernel, variants)};
  frame.open(out, "Time per element against size, for each variant");
  // The most important line is drawn last, on top.
  for (auto variant = variants.rbegin(); variant != variants.rend();
       ++variant) {
    out << R"(<path class="line )" << palette.class_of(*variant)
        << (*variant == kernel.subject.default_variant ? " default" : "")
        << R"(" d=")";
    write_series(out, frame, kernel, *variant);
    out << R"("><title>)" << shortened(*variant, 48) << "</title></path>";
  }
  out << "</svg>";
  std::sort(variants.begin(), variants.end());
  const auto with_note = [&](const std::string &variant) {
    const bool is_default = variant == kernel.subject.default_variant;
    return LegendEntry(variant, is_default ? "default, dashed" : "");
  };
  write_legend(out, mapped(variants, with_note), count, palette);
}

void write_choice_chart(Markup &out, const KernelFindings &kernel,
                        const Choices &choices, const Palette &palette) {
  const Timeline &timeline = choices.timeline;
  const Frame frame{Axis::linear("time since the start", timeline.first_second,
                                 timeline.last_second, duration_text),
                    size_axis(kernel)};
  frame.open(out, "The variant chosen, by time and size");
  const bool is_dense =
      kernel.sizes.rbegin()->first - kernel.sizes.begin()->first >
      most_classes_with_large_marks;
  for (const auto &[variant, places] : timeline.by_variant) {
    out << R"(<path class=")" << (is_dense ? "dense " : "sparse ")
        << palette.class_of(variant) << R"(" d=")";
    for (const auto &[second, size] : places) {
      out << "M";
      frame.write_point(out, second, size);
    }
    out << R"(z"/>)";
  }
  out << "</svg>";
  write_share_legend(out, choices, palette);
}

void write_share_legend(Markup &out, const Choices &choices,
                        const Palette &palette) {
  std::vector<LegendEntry> entries;
  for (const auto &[variant, launches] : largest_first(choices.by_variant))
    if (entries.size() < most_series)
      entries.emplace_back(variant, share_text(launches / choices.launches));
  write_legend(out, entries, choices.by_variant.size(), palette);
}

} // namespace apollo::tune
