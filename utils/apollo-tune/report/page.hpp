// The report as one HTML page that needs nothing else.
#pragma once

#include "report/findings.hpp"
#include "report/markup.hpp"
#include "report/palette.hpp"

#include <string>

namespace apollo::tune {

std::string report_page(const Findings &findings);

// The rest are its parts.

/// Its anchor is `k` and then `number`.
void write_kernel_section(Markup &out, const KernelFindings &kernel,
                          std::size_t number, const Palette &palette);

/// Time per element against size, a line for each variant, and a legend.
void write_time_chart(Markup &out, const KernelFindings &kernel,
                      const Palette &palette);

/// The variant chosen, by time and size, and a legend.
void write_choice_chart(Markup &out, const KernelFindings &kernel,
                        const Choices &choices, const Palette &palette);

/// Each variant with its share of the launches.
void write_share_legend(Markup &out, const Choices &choices,
                        const Palette &palette);

/// Successive splits on one feature are drawn as one, with a branch for
/// each outcome. Of a large tree, only the top is drawn.
void write_tree(Markup &out, const runtime::Tree &tree, const Palette &palette);

} // namespace apollo::tune
