// The figures of one kernel, each with its legend.
#pragma once

#include "report/findings.hpp"
#include "report/markup.hpp"
#include "report/palette.hpp"

namespace apollo::tune {

/// Time per element against size, a line for each variant.
void write_time_chart(Markup &out, const KernelFindings &kernel,
                      const Palette &palette);

/// The variant chosen, by time and size.
void write_choice_chart(Markup &out, const KernelFindings &kernel,
                        const Choices &choices, const Palette &palette);

/// Each variant with its share of the launches.
void write_share_legend(Markup &out, const Choices &choices,
                        const Palette &palette);

} // namespace apollo::tune
