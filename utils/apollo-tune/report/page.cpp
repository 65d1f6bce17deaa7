#include "report/page.hpp"

#include "report/formatting.hpp"

#include <algorithm>

namespace apollo::tune {
namespace {

constexpr std::size_t most_sections = 100;
constexpr std::size_t most_page_rows = 1000;

void write_head(Markup &out, const Findings &findings, const Palette &palette) {
  begin_page(out, "Apollo report: " + findings.directory);
  palette.write_rules(out);
  out << "</style></head><body>\n";
  palette.write_markers(out);
  out << R"(<header><h1>Apollo report</h1><p class="note">)"
      << findings.directory << " · " << findings.contents << " on "
      << findings.machine;
  if (!findings.is_fitted)
    out << " · model " << findings.model_file;
  out << "</p></header>\n";
}

void write_kernel_row(Markup &out, const KernelFindings &kernel,
                      std::size_t number, const Choices &choices,
                      const Palette &palette) {
  out << R"(<tr><td class="text">)";
  if (number <= most_sections)
    out << R"(<a href="#k)" << number << R"(">)" << kernel_title(kernel)
        << "</a>";
  else
    out << kernel_title(kernel);
  out << R"(<td class="text wide">)" << shortened(kernel.subject.func, 28)
      << R"(<td class="wide">)" << count_text(choices.launches)
      << R"(<td class="wide">)";
  palette.write_shares(out, choices);
  out << R"(<td class="wide">)" << time_text(choices) << "<td>"
      << saved_text(choices) << "<td>" << speedup_text(choices) << "<td>"
      << coverage_text(choices) << "\n";
}

void write_summary(Markup &out, const Findings &findings, ChoiceKind kind,
                   const Choices &total, const Palette &palette) {
  out << "<section><h2>" << choices_heading(kind)
      << R"(</h2><div class="figures"><p><b>)" << saved_text(total)
      << "</b><small>"
      << (kind == ChoiceKind::predicted ? "would be saved" : "saved")
      << ", estimated</small><p><b>" << speedup_text(total)
      << "</b><small>the default's speed</small><p><b>" << coverage_text(total)
      << "</b><small>of " << count_text(total.launches)
      << " launches compared</small></div>\n<p>"
      << saving_sentence(total, kind, "the default variants") << "</p>";
  palette.write_shares(out, total);
  write_share_legend(out, total, palette);

  out << R"(<div class="scroll"><table><tr><th class="text">Kernel<th class="text wide">Function)"
         R"(<th class="wide">Launches<th class="text wide">Variants<th class="wide">Time)"
         "<th>Saved<th>Speed-up<th>Compared\n";
  std::size_t rows = 0;
  for (std::size_t index = 0; index < findings.kernels.size(); ++index) {
    const KernelFindings &kernel = findings.kernels[index];
    if (kernel.choices.count(kind) != 0 && ++rows <= most_page_rows)
      write_kernel_row(out, kernel, index + 1, kernel.choices.at(kind),
                       palette);
  }
  out << "</table></div>";
  if (rows > most_page_rows)
    out << R"(<p class="note">The totals include )" << rows - most_page_rows
        << " more that took less time.</p>";
  out << "</section>\n";
}

} // namespace

std::string report_page(const Findings &findings) {
  const Palette palette(findings);
  Markup out;
  write_head(out, findings, palette);
  for (const auto &[kind, total] : findings.totals)
    write_summary(out, findings, kind, total, palette);

  out << R"(<p class="note">)" << method_note(findings);
  if (findings.kernels.size() > most_sections)
    out << " Charts follow for the " << most_sections
        << " kernels that took the most time.";
  out << "</p>\n";
  for (std::size_t index = 0;
       index < std::min(findings.kernels.size(), most_sections); ++index)
    write_kernel_section(out, findings.kernels[index], index + 1, palette);
  out << "</body></html>\n";
  return out.str();
}

} // namespace apollo::tune
