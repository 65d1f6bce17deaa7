// The part of the page about one kernel.
#pragma once

#include "report/findings.hpp"
#include "report/markup.hpp"
#include "report/palette.hpp"

namespace apollo::tune {

/// Its anchor is `k` and then `number`.
void write_kernel_section(Markup &out, const KernelFindings &kernel,
                          std::size_t number, const Palette &palette);

} // namespace apollo::tune
