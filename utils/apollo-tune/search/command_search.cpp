#include "search/command_search.hpp"

#include "process/monitor.hpp"
#include "search/combinations.hpp"
#include "search/execution.hpp"
#include "search/journal.hpp"
#include "search/results.hpp"
#include "terminal/progress.hpp"
#include "terminal/table.hpp"

#include <algorithm>
#include <filesystem>
#include <iostream>

namespace apollo::tune {
namespace {

/// Up to here, brute force costs no more than the other searches.
constexpr std::size_t small_space = 50;
constexpr std::size_t announced_failures = 5;

TunerSettings tuner_settings(const SearchOptions &options,
                             const Specification &specification,
                             const runtime::Space &space) {
  using Method = runtime::SearchMethod;
  Method method = specification.method.value_or(
      space.size() <= small_space ? Method::brute_force : Method::by_attribute);
  if (!options.method.empty())
    method = static_cast<Method>(index_of(method_names, options.method));
  return {method, options.budget ? options.budget : specification.budget,
          options.repeats.value_or(specification.repeats),
          specification.cost.maximises};
}

std::string journal_path(const SearchOptions &options) {
  const std::filesystem::path name(options.specification);
  return options.journal.empty() ? name.stem().string() + ".journal"
                                 : options.journal;
}

/// Only a program that the values choose can be one combination's failure.
void explain_start_failure(const Specification &specification,
                           const runtime::Point &point, RunOutcome &outcome) {
  const auto arguments = make_invocation(specification, point).arguments;
  outcome.cause = "cannot start " +
                  runtime::excerpt(arguments.empty() ? "" : arguments.front()) +
                  ": " + outcome.cause;
  for (const auto &[name, word] : specification.environment)
    if (name == "PATH" && !word.parameters_used().empty())
      return;
  if (specification.command.front().parameters_used().empty())
    throw runtime::StoreError(specification.path, specification.command_line,
                              outcome.cause);
}

/// Until the search ends or is interrupted. Returns how many runs it recalled.
std::size_t run_search(const Specification &specification,
                       const runtime::Space &space, CommandTuner &tuner,
                       Journal &journal, const Runner &runner) {
  Progress progress("", 1);
  std::size_t recalled = 0;
  std::size_t failures = 0;
  while (const auto combination = tuner.ask()) {
    const runtime::Point &point = space.point(*combination);
    progress.revise("Run " + std::to_string(tuner.runs() + 1) + ", " +
                        std::to_string(tuner.failures().size()) + " failed",
                    tuner.runs() + std::max<std::size_t>(tuner.runs_left(), 1));
    std::optional<RunOutcome> outcome = journal.recall(point);
    if (outcome) {
      ++recalled;
    } else {
      outcome = runner.run(
          [&](int stop) {
            return execute(specification, make_invocation(specification, point),
                           stop);
          },
          [&] { progress.advance(0); });
      if (!outcome)
        break;
      if (outcome->kind == RunOutcome::Kind::not_started)
        explain_start_failure(specification, point, *outcome);
      journal.record(point, *outcome);
      // If all will fail, the user should not wait for the end to learn why.
      if (outcome->kind != RunOutcome::Kind::measured &&
          ++failures <= announced_failures) {
        progress.erase();
        std::cerr << "Failed with "
                  << printable(
                         describe(values_at(specification.parameters, point)))
                  << ": " << printable(outcome->cause) << '\n';
      }
    }
    tuner.tell(*outcome);
    progress.advance();
  }
  return recalled;
}

void flush_output() {
  if (!std::cout.flush())
    throw std::runtime_error("cannot write to standard output");
}

} // namespace

void search_command(const SearchOptions &options) {
  const Specification specification = parse_specification(
      runtime::read_file(options.specification, runtime::most_json_bytes),
      options.specification);
  const runtime::Space space = list_combinations(specification);
  CommandTuner tuner(space, tuner_settings(options, specification, space));
  if (options.is_dry_run) {
    for (std::size_t combination = 0; combination < space.size(); ++combination)
      std::cout << shell_line(
                       make_invocation(specification, space.point(combination)))
                << '\n';
    return flush_output();
  }

  const std::string path = journal_path(options);
  Journal journal(path, specification, options.retries_failures, std::cerr);
  std::cerr << "Searching " << space.size() << " combinations; runs go to "
            << printable(path) << ".\n";
  const Runner runner;
  const std::size_t recalled =
      run_search(specification, space, tuner, journal, runner);

  const SearchResults results{specification, space, tuner, recalled,
                              options.top};
  if (options.prints_json)
    std::cout << results_json(results);
  else
    print_results(results, std::cout);
  flush_output();
  if (tuner.ask())
    std::cerr << "Interrupted. The same command resumes the search.\n";
  else if (tuner.ranking().empty())
    throw std::runtime_error("every combination that was tried has failed");
}

} // namespace apollo::tune
