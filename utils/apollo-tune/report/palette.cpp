#include "report/palette.hpp"

#include "report/formatting.hpp"

#include <algorithm>
#include <iterator>

namespace apollo::tune {
namespace {

/// The style sheet defines them as --c0 to --c7.
constexpr std::size_t colour_count = 8;
/// Shapes tell variants apart without colour. Their number shares no factor
/// with the colours', so every pair occurs before one repeats.
constexpr const char *shapes[] = {
    "M-3.4 0a3.4 3.4 0 1 0 6.8 0a3.4 3.4 0 1 0-6.8 0", "M-3-3h6v6h-6z",
    "M0-4L4 3.2h-8z", "M0-4.2L4.2 0 0 4.2-4.2 0z", "M0 4L4-3.2h-8z"};
constexpr std::size_t most_styles = colour_count * std::size(shapes);
/// Narrower than this, a variant's share is not drawn.
constexpr double least_share = 0.005;

/// Orders by being fastest or chosen, and misses none that the page can name.
LaunchesByVariant prominence(const Findings &findings) {
  LaunchesByVariant weights;
  for (const KernelFindings &kernel : findings.kernels) {
    for (const auto &[size_class, size] : kernel.sizes) {
      for (const auto &timing : size.timings)
        weights.try_emplace(timing.first);
      weights[size.fastest().first] += 1;
    }
    weights[kernel.subject.default_variant] +=
        static_cast<double>(kernel.sizes.size());
    if (kernel.tree)
      for (const runtime::Tree *node : kernel.tree->nodes())
        for (const runtime::RankedVariant &ranked : node->ranking)
          weights.try_emplace(ranked.variant);
  }
  return weights;
}

} // namespace

Palette::Palette(const Findings &findings) {
  for (const auto &[variant, weight] : largest_first(prominence(findings)))
    styles.emplace(variant, styles.size() % most_styles);
  style_count = std::min(styles.size(), most_styles);
}

std::string Palette::class_of(const std::string &variant) const {
  return 'v' + std::to_string(styles.at(variant));
}

void Palette::write_rules(Markup &out) const {
  for (std::size_t style = 0; style < style_count; ++style)
    out << ".v" << style << "{--c:var(--c" << style % colour_count
        << ");marker:url(#m" << style << ")}\n";
}

void Palette::write_markers(Markup &out) const {
  out << R"(<svg class="markers" aria-hidden="true">)";
  for (std::size_t style = 0; style < style_count; ++style)
    out << R"(<marker id="m)" << style
        << R"svg(" overflow="visible"><path transform="scale(.6)" d=")svg"
        << shapes[style % std::size(shapes)] << R"(" style="fill:var(--c)"
        << style % colour_count << ")\"/></marker>";
  out << "</svg>\n";
}

void Palette::write_label(Markup &out, const std::string &variant) const {
  out << R"(<span class="label"><svg viewBox="-5 -5 10 10"><path class=")"
      << class_of(variant) << R"(" d="M0 0z"/></svg>)" << shortened(variant, 48)
      << "</span>";
}

void Palette::write_shares(Markup &out, const Choices &choices) const {
  const double total = choices.launches;
  out << R"(<span class="shares">)";
  for (const auto &[variant, count] : largest_first(choices.by_variant))
    if (count > least_share * total)
      out << R"(<i class=")" << class_of(variant) << R"(" style="flex:)"
          << 100 * count / total << R"(" title=")" << shortened(variant, 48)
          << ": " << share_text(count / total) << R"("></i>)";
  out << "</span>";
}

} // namespace apollo::tune
