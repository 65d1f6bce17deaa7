#include "report/report.hpp"

#include "report/analysis.hpp"
#include "report/formatting.hpp"
#include "report/page.hpp"
#include "store/files.hpp"
#include "terminal/table.hpp"

#include <filesystem>
#include <iostream>

namespace apollo::tune {
namespace {

constexpr std::size_t most_terminal_rows = 40;

Row choices_row(const std::string &title, const Choices &choices) {
  const auto [variant, launches] = largest_first(choices.by_variant).front();
  return {title,
          count_text(choices.launches),
          shortened(variant, 32) + ' ' +
              share_text(launches / choices.launches),
          time_text(choices),
          saved_text(choices),
          speedup_text(choices),
          coverage_text(choices)};
}

void print_choices(const Findings &findings, ChoiceKind kind,
                   const Choices &total) {
  std::vector<Row> rows;
  for (const KernelFindings &kernel : findings.kernels)
    if (kernel.choices.count(kind) != 0)
      rows.push_back(
          choices_row(kernel_title(kernel), kernel.choices.at(kind)));
  if (const std::size_t count = rows.size(); count > most_terminal_rows) {
    rows.resize(most_terminal_rows);
    rows.push_back({"and " + std::to_string(count - rows.size()) + " more"});
  }
  rows.push_back(choices_row("all", total));
  std::cout << '\n' << choices_heading(kind) << '\n';
  const std::vector<Heading> headings{{"kernel", Align::left},
                                      {"launches"},
                                      {"most chosen", Align::left},
                                      {"time"},
                                      {"saved"},
                                      {"speed-up"},
                                      {"compared"}};
  print_table(std::cout, headings, std::move(rows));
  print_paragraph(saving_sentence(total, kind, "the default variants"));
}

std::optional<runtime::Model> read_given_model(const std::string &path) {
  if (path.empty())
    return std::nullopt;
  if (std::filesystem::path model(path); model.extension() == ".so")
    throw std::runtime_error(path +
                             ": a compiled model cannot be drawn; give " +
                             model.replace_extension(".json").string());
  return runtime::read_model(path);
}

} // namespace

void report(const ReportOptions &options) {
  check_page_name(options.output);
  std::optional<runtime::Model> model = read_given_model(options.model);
  const Dataset dataset =
      make_dataset(load_samples({options.directory}), options.machine);
  for (const runtime::SampleRun &run : dataset.table.runs())
    if (run.mode != "tune" && run.mode != "record")
      warn(run.file + ": the mode " + runtime::excerpt(run.mode) +
           " is neither tune nor record, so its rows count as a recording");
  Findings findings = analyse(dataset, std::move(model));
  findings.directory = options.directory;
  findings.model_file = options.model;

  std::cout << findings.contents << " on " << printable(findings.machine)
            << '\n';
  for (const auto &[kind, total] : findings.totals)
    print_choices(findings, kind, total);
  std::cout << '\n';
  print_paragraph(method_note(findings));

  runtime::replace_file(options.output, report_page(findings));
  std::cout << "Wrote " << printable(options.output) << '\n';
}

} // namespace apollo::tune
