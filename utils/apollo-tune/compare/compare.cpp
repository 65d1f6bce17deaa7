#include "compare/compare.hpp"

#include "compare/comparison.hpp"
#include "report/markup.hpp"
#include "terminal/progress.hpp"
#include "terminal/table.hpp"

#include <fstream>
#include <iostream>

namespace apollo::tune {
namespace {

struct OutputSource {
  std::string name;
  std::filesystem::path path;
  Outputs outputs;
};

class Rounds {
public:
  Rounds(const CompareOptions &options, const CommandRuns &runs)
      : runs(runs), progress("Comparing", 2 * std::size_t{options.rounds}) {
    const auto add = [&](const std::string &name, const std::string &path) {
      sources.push_back({name, path, Outputs(options.ignored)});
    };
    sources.reserve(2 + options.output_files.size());
    add("standard output", runs.output_path());
    add("standard error", runs.errors_path());
    for (const std::string &path : options.output_files)
      add(path, path);
  }

  /// False once a signal has come. The ways take turns to go first.
  bool add_round() {
    Round round;
    const bool is_odd = done.size() % 2 != 0;
    for (const bool is_tuned : {is_odd, !is_odd})
      if (!run(is_tuned ? Way::tuned : Way::as_written,
               is_tuned ? round.tuned : round.as_written))
        return false;
    done.push_back(std::move(round));
    return true;
  }

  /// Nothing if no round was finished.
  std::optional<Comparison> finish() {
    progress.erase();
    if (done.empty())
      return std::nullopt;
    Comparison result = compare_rounds(done);
    for (const OutputSource &source : sources) {
      result.outputs.push_back({source.name, source.outputs.check()});
      for (const std::string &message : source.outputs.messages())
        std::cerr << printable(message) << '\n';
    }
    return result;
  }

private:
  bool run(Way way, TimedRun &result) {
    std::optional<TimedRun> timed = runs.run(way, [&] { progress.advance(0); });
    if (!timed)
      return false;
    result = std::move(*timed);
    for (OutputSource &source : sources) {
      std::ifstream text(source.path);
      if (!text || std::filesystem::is_directory(source.path))
        throw std::runtime_error(source.name +
                                 ": the command left no such file");
      if (way == Way::tuned)
        source.outputs.add_tuned(text);
      else
        source.outputs.add_as_written(text);
    }
    progress.advance();
    return true;
  }

  const CommandRuns &runs;
  Progress progress;
  std::vector<OutputSource> sources;
  std::vector<Round> done;
};

} // namespace

void compare(const CompareOptions &options) {
  if (options.command.empty())
    throw std::runtime_error(
        "give the command after --, as in: apollo-tune compare -- ./app input");
  if (!options.page.empty())
    check_page_name(options.page);

  const CommandRuns runs(options.command);
  Rounds rounds(options, runs);
  for (unsigned i = 0; i < options.rounds && rounds.add_round();)
    ++i;
  std::optional<Comparison> comparison = rounds.finish();
  if (!comparison)
    return;
  comparison->command = options.command;

  if (options.prints_json)
    std::cout << comparison_json(*comparison);
  else
    print_comparison(*comparison);
  // A signal that has come ends the program as `runs` ends.
  if (!std::cout.flush())
    throw std::runtime_error("cannot write to standard output");
  if (!options.page.empty()) {
    runtime::replace_file(options.page, comparison_page(*comparison));
    std::cerr << "Wrote " << printable(options.page) << '\n';
  }
}

} // namespace apollo::tune
