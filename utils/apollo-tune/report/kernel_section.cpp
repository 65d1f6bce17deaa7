// The part of the page about one kernel.
#include "report/formatting.hpp"
#include "report/page.hpp"

#include <algorithm>

namespace apollo::tune {
namespace {

bool tests_application_feature(const runtime::Tree &tree) {
  const std::vector<std::string> names = tree.features();
  return std::any_of(names.begin(), names.end(), [](const std::string &name) {
    return runtime::starts_with(name, "app.") ||
           runtime::starts_with(name, "text.");
  });
}

void write_choices_figure(Markup &out, const KernelFindings &kernel,
                          const Choices &choices, ChoiceKind kind,
                          const Palette &palette) {
  out << "<figure><h3>"
      << (kind == ChoiceKind::predicted ? "What the tree would choose"
                                        : "Choices over time")
      << R"(</h3><p class="note">)"
      << (kind == ChoiceKind::predicted
              ? "Not what ran: in a recording, variants take turns."
              : "What ran most, by the launches measured.");
  if (choices.runs.size() > 1)
    out << " " << choices.runs.size() << "&nbsp;runs overlaid.";
  out << "</p>";
  write_choice_chart(out, kernel, choices, palette);
  out << "</figure>\n";
}

void write_size_table(Markup &out, const KernelFindings &kernel,
                      const Palette &palette) {
  out << R"(<details><summary>Figures by size</summary><div class="scroll"><table>)"
         R"(<tr><th class="text">Elements<th>Launches<th class="text">Fastest)"
         "<th>Per element<th>Samples<th>Default<th>Samples\n";
  for (const auto &[size_class, size] : kernel.sizes) {
    out << R"(<tr><td class="text">)"
        << count_text(static_cast<double>(size.smallest));
    if (size.largest != size.smallest)
      out << " to " << count_text(static_cast<double>(size.largest));
    const auto &[fastest, timing] = size.fastest();
    out << "<td>" << count_text(size.launches) << R"(<td class="text">)";
    palette.write_label(out, fastest);
    out << "<td>" << duration_text(timing.seconds_per_element) << "<td>"
        << timing.samples;
    if (const auto found = size.timings.find(kernel.subject.default_variant);
        found != size.timings.end())
      out << "<td>" << duration_text(found->second.seconds_per_element)
          << "<td>" << found->second.samples << "\n";
    else
      out << "<td>not measured<td>0\n";
  }
  out << "</table></div></details>";
}

} // namespace

void write_kernel_section(Markup &out, const KernelFindings &kernel,
                          std::size_t number, const Palette &palette) {
  out << R"(<section id="k)" << number << R"("><h2><a href="#">Summary</a>)"
      << kernel_title(kernel) << R"(</h2><p class="note">)";
  for (const std::string *name :
       {&kernel.subject.func, &kernel.subject.location, &kernel.subject.kernel})
    if (!name->empty())
      out << shortened(*name, 160) << " · ";
  out << counted(kernel.samples, "sample") << "</p>\n";
  for (const auto &[kind, choices] : kernel.choices)
    out << "<p>"
        << saving_sentence(choices, kind,
                           shortened(kernel.subject.default_variant, 48))
        << "</p>\n";

  out << R"(<div class="charts"><figure><h3>Time against size</h3>)"
         R"(<p class="note">Lower is faster.)"
      << (kernel.tree && tests_application_feature(*kernel.tree)
              ? " Pooled over all features."
              : "")
      << "</p>";
  write_time_chart(out, kernel, palette);
  out << "</figure>\n";
  for (const auto &[kind, choices] : kernel.choices)
    write_choices_figure(out, kernel, choices, kind, palette);

  out << R"(</div><figure><h3>Decision tree</h3><p class="note">)"
      << kernel.tree_origin;
  if (kernel.tree) {
    out << " A leaf has the variant to run, and what the next best would "
           "cost.</p>";
    write_tree(out, *kernel.tree, palette);
  }
  out << "</figure>\n";
  write_size_table(out, kernel, palette);
  out << "</section>\n";
}

} // namespace apollo::tune
