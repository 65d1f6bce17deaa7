#include "report/kernel_section.hpp"

#include "report/charts.hpp"
#include "report/formatting.hpp"
#include "report/tree_view.hpp"

#include <algorithm>

namespace apollo::tune {
namespace {

const char *origin_note(const ShownTree &shown) {
  switch (shown.origin) {
  case ShownTree::Origin::fitted:
    return "Fitted to these samples.";
  case ShownTree::Origin::own:
    return "The model's tree for this kernel.";
  case ShownTree::Origin::general:
    return shown.tree ? "The model's general tree: it has none for this kernel."
                      : "The model has no tree for this kernel.";
  case ShownTree::Origin::general_for_stale:
    break;
  }
  return shown.tree
             ? "The model's general tree: this kernel's body has changed."
             : "The model has no tree for this kernel, whose body has changed.";
}

bool tests_application_feature(const ShownTree &shown) {
  return shown.tree != nullptr &&
         std::any_of(shown.tree->nodes.begin(), shown.tree->nodes.end(),
                     [](const runtime::TreeNode &node) {
                       return runtime::starts_with(node.feature, "app.") ||
                              runtime::starts_with(node.feature, "text.");
                     });
}

void write_choices_figure(Markup &out, const KernelFindings &kernel,
                          const Choices &choices, ChoiceKind kind,
                          const Palette &palette) {
  out << "<figure><h3>"
      << (kind.is_prediction ? "What the tree would choose"
                             : "Choices over time")
      << R"(</h3><p class="note">)"
      << (kind.is_prediction
              ? "Not what ran: in a recording, variants take turns."
              : "What ran most, by the launches measured.");
  if (choices.runs > 1)
    out << " " << choices.runs << "&nbsp;runs overlaid.";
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
    if (const auto found = size.timings.find(kernel.default_variant);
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
  for (const std::string *name : {&kernel.func, &kernel.location, &kernel.id})
    if (!name->empty())
      out << shortened(*name, 160) << " · ";
  out << counted(kernel.samples, "sample") << "</p>\n";
  for (const ChoiceKind kind : choice_kinds)
    if (const auto &choices = kernel.*kind.choices)
      out << "<p>"
          << saving_sentence(choices->saving, kind,
                             shortened(kernel.default_variant, 48))
          << "</p>\n";

  out << R"(<div class="charts"><figure><h3>Time against size</h3>)"
         R"(<p class="note">Lower is faster.)"
      << (tests_application_feature(kernel.shown) ? " Pooled over all features."
                                                  : "")
      << "</p>";
  write_time_chart(out, kernel, palette);
  out << "</figure>\n";
  for (const ChoiceKind kind : choice_kinds)
    if (const auto &choices = kernel.*kind.choices)
      write_choices_figure(out, kernel, *choices, kind, palette);

  out << R"(</div><figure><h3>Decision tree</h3><p class="note">)"
      << origin_note(kernel.shown);
  if (kernel.shown.tree) {
    out << " A leaf has the variant to run, and what the next best would "
           "cost.</p>";
    write_tree(out, *kernel.shown.tree, palette);
  }
  out << "</figure>\n";
  write_size_table(out, kernel, palette);
  out << "</section>\n";
}

} // namespace apollo::tune
