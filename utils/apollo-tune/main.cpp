#include "report/report.hpp"
#include "terminal/table.hpp"
#include "train/train.hpp"

#include <CLI/CLI.hpp>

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

int run(int argc, char **argv) {
  CLI::App program("Learns from the samples of APOLLO_MODE=record.",
                   "apollo-tune");
  program.require_subcommand(1);
  TrainOptions train_options;
  add_train(program, train_options);
  ReportOptions report_options;
  add_report(program, report_options);
  CLI11_PARSE(program, argc, argv);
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
