#include "compare/comparison.hpp"
#include "report/formatting.hpp"
#include "report/markup.hpp"

namespace apollo::tune {
namespace {

constexpr std::size_t most_page_loops = 1000;
constexpr std::size_t most_page_changes = 100;
constexpr std::size_t page_title_width = 70;

constexpr char bar_rules[] =
    ".bars{width:22%}.bars i{display:block;height:6px;margin:2px 0;"
    "min-width:1px;border-radius:2px;background:var(--wire)}"
    ".bars i+i{background:var(--c0)}pre{white-space:pre-wrap;font-size:13px}";

void write_figures(Markup &out, const Comparison &comparison) {
  const TimeChange &whole = comparison.whole;
  out << R"(<section><div class="figures"><p><b>)"
      << (whole.is_resolved() ? ratio_text(whole.speed_up.value_or(1))
                              : "unresolved")
      << "</b><small>speed-up</small><p><b>" << duration_text(whole.as_written)
      << "</b><small>as written</small><p><b>" << duration_text(whole.tuned)
      << "</b><small>tuned</small></div>\n<p>" << speed_sentence(comparison)
      << "</p><p>" << output_sentence(comparison) << "</p>\n";
  for (const auto &[source, check] : comparison.outputs)
    for (std::size_t i = 0;
         i < std::min(check.changes.size(), most_page_changes); ++i)
      out << "<pre>" << source
          << "\nas written: " << check.changes[i].as_written
          << "\ntuned:      " << check.changes[i].tuned << "</pre>\n";
  out << "</section>\n";
}

void write_loops(Markup &out, const Comparison &comparison) {
  out << R"(<section><h2>Loops</h2><div class="scroll"><table><tr>)"
         R"(<th class="text">Loop<th>As written<th>Tuned<th>Speed-up)"
         R"(<th class="text wide">Variant<th class="text wide">As written, and tuned)"
         "\n";
  const auto rows = loop_rows(comparison, most_page_loops, page_title_width);
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const auto &row = rows[i];
    out << R"(<tr><td class="text">)" << row[0] << "<td>" << row[1] << "<td>"
        << row[2] << "<td>" << row[3] << R"(<td class="text wide">)" << row[4]
        << R"(<td class="wide bars">)";
    if (i < std::min(comparison.loops.size(), most_page_loops)) {
      const TimeChange &first = comparison.loops.front().time;
      const TimeChange &own = comparison.loops[i].time;
      const double longest = std::max({first.as_written, first.tuned, 1e-9});
      for (const double seconds : {own.as_written, own.tuned})
        out << R"(<i style="width:)" << 100 * seconds / longest << R"(%"></i>)";
    }
    out << "\n";
  }
  out << R"(</table></div><p class="note">)" << note_on_rows
      << "</p></section>\n";
}

} // namespace

std::string comparison_page(const Comparison &comparison) {
  const std::string command = shell_line({comparison.command, {}});
  Markup out;
  begin_page(out, "Apollo comparison: " + command);
  out << bar_rules
      << "</style></head><body>\n"
         R"(<header><h1>Apollo comparison</h1><p class="note">)"
      << command << "</p></header>\n";
  write_figures(out, comparison);
  if (!comparison.hints.empty()) {
    out << "<section><h2>Hints</h2>";
    for (const std::string &hint : comparison.hints)
      out << "<p>" << hint << "</p>\n";
    out << "</section>\n";
  }
  write_loops(out, comparison);
  out << "</body></html>\n";
  return out.str();
}

} // namespace apollo::tune
