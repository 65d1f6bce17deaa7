#include "compare/compare.hpp"
#include "report/report.hpp"
#include "search/command_search.hpp"
#include "search/specification.hpp"
#include "terminal/table.hpp"
#include "train/train.hpp"

#include <CLI/CLI.hpp>

#include <algorithm>
#include <exception>
#include <iostream>
#include <sstream>
#include <string>

namespace apollo::tune {
namespace {

void add_machine(CLI::App &command, std::string &machine) {
  command.add_option("--machine", machine,
                     "Use only the machine whose key contains TEXT");
}

void add_compare(CLI::App &program, CompareOptions &options) {
  CLI::App &command = *program.add_subcommand(
      "compare", "Time a command as written and tuned: compare -- COMMAND...");
  command.add_option("COMMAND", options.command, "After --, what to run");
  command.add_option("--rounds", options.rounds, "Run it N times in each way")
      ->check(CLI::Range(1, 10'000, "N"))
      ->capture_default_str();
  command
      .add_option("--file", options.output_files,
                  "Also compare this file, which the command writes")
      ->type_name("FILE")
      ->allow_extra_args(false);
  command
      .add_option("--ignore", options.ignored,
                  "Do not compare the lines that contain TEXT")
      ->allow_extra_args(false);
  command.add_flag("--json", options.prints_json, "Print the result as JSON");
  command.add_option("-o,--output", options.page, "Write a web page too")
      ->type_name("FILE.html");
}

void add_train(CLI::App &program, TrainOptions &options) {
  CLI::App &command =
      *program.add_subcommand("train", "Fit decision trees to samples");
  command.add_option("DIR", options.inputs, "Folders or files of samples")
      ->required();
  command
      .add_option("-o,--output", options.name,
                  "Write NAME.json, NAME.cpp and NAME.so")
      ->type_name("NAME")
      ->required();
  add_machine(command, options.machine);
  command.add_flag("--leave-one-out", options.leaves_one_out,
                   "Give each kernel the general tree trained without it");
  command.add_flag("--no-compile", options.skips_library, "Build no NAME.so");
  command.callback([&options] { train(options); });
}

void add_report(CLI::App &program, ReportOptions &options) {
  CLI::App &command = *program.add_subcommand(
      "report", "Show samples and choices, as a table and a web page");
  command.add_option("DIR", options.directory, "A folder of samples")
      ->required();
  command
      .add_option("--model", options.model,
                  "Show this model's trees, instead of fitting them")
      ->type_name("FILE");
  command.add_option("-o,--output", options.output, "Write the page here")
      ->type_name("FILE.html")
      ->capture_default_str();
  add_machine(command, options.machine);
  command.callback([&options] { report(options); });
}

void add_search(CLI::App &program, SearchOptions &options) {
  CLI::App &command = *program.add_subcommand(
      "search", "Tune the arguments and environment of a command");
  const CLI::Range count(1, max_count, "N");
  command.add_option("FILE", options.specification, "What to tune, as JSON")
      ->required();
  command.add_option("--method", options.method, "Override the file's method")
      ->check(CLI::IsMember(
          std::vector<std::string>(method_names.begin(), method_names.end())));
  command.add_option("--budget", options.budget, "Make at most N runs")
      ->check(count);
  command
      .add_option("--repeats", options.repeats,
                  "Take the median of N runs as one measurement")
      ->check(count);
  command
      .add_option("--journal", options.journal,
                  "Keep the runs here, and resume from them; by default "
                  "NAME.journal for NAME.json")
      ->type_name("FILE");
  command.add_flag("--retry-failed", options.retries_failures,
                   "Run again what failed in the journal");
  command.add_option("--top", options.top, "List N combinations")->check(count);
  command.add_flag("--json", options.prints_json, "Print the result as JSON");
  command.add_flag("--dry-run", options.is_dry_run,
                   "Print each combination's command, and run none");
  command.callback([&options] { search_command(options); });
}

int run(int argc, char **argv) {
  CLI::App program(
      "Measures what tuning gains, learns from samples, and tunes commands.",
      "apollo-tune");
  program.require_subcommand(1);
  CompareOptions compare_options;
  add_compare(program, compare_options);
  TrainOptions train_options;
  add_train(program, train_options);
  ReportOptions report_options;
  add_report(program, report_options);
  SearchOptions search_options;
  add_search(program, search_options);
  // CLI11 would take some of the command's arguments apart, such as `[1,2]`.
  char **end = argv + argc;
  char **dashes = argc > 1 && std::string_view(argv[1]) == "compare"
                      ? std::find(argv, end, std::string_view("--"))
                      : end;
  CLI11_PARSE(program, static_cast<int>(dashes - argv), argv);
  if (program.got_subcommand("compare")) {
    auto &command = compare_options.command;
    command.insert(command.end(),
                   command.empty() && dashes != end ? dashes + 1 : dashes, end);
    compare(compare_options);
  }
  return 0;
}

void print_error(const char *message) {
  std::istringstream lines(message);
  std::cerr << "apollo-tune: error: ";
  for (std::string line; std::getline(lines, line);)
    std::cerr << printable(line) << '\n';
}

} // namespace
} // namespace apollo::tune

int main(int argc, char **argv) {
  try {
    return apollo::tune::run(argc, argv);
  } catch (const std::exception &error) {
    apollo::tune::print_error(error.what());
    return 1;
  }
}
