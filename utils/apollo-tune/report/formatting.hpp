// Figures and names as the terminal and the page both show them.
#pragma once

#include "report/findings.hpp"
#include "store/figures.hpp"

#include <string>
#include <string_view>

namespace apollo::tune {

using runtime::count_text;
using runtime::duration_text;
using runtime::shortened;

/// "1 kernel", "2 kernels".
std::string counted(std::size_t count, const std::string &noun);
/// A whole percentage, which is 0% or 100% only if that is exact.
std::string share_text(double share);
/// "1.25×".
std::string ratio_text(double ratio);

/// The file without its folder, the line, and the kernel's distinction.
std::string kernel_title(const KernelFindings &kernel);

std::string time_text(const Choices &choices);
/// "1.2 s" or "-1.2 s", and "unknown" if no launch could be compared.
std::string saved_text(const Choices &choices);
/// The default's time over the chosen variants', or "-".
std::string speedup_text(const Choices &choices);
std::string coverage_text(const Choices &choices);
/// One sentence that says what was saved or lost, and for which launches.
std::string saving_sentence(const Choices &choices, ChoiceKind kind,
                            const std::string &baseline);

const char *choices_heading(ChoiceKind kind);
/// How the savings were worked out.
std::string method_note(const Findings &findings);

} // namespace apollo::tune
