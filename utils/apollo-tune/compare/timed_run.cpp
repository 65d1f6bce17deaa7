#include "compare/timed_run.hpp"

#include "process/descendants.hpp"
#include "store/json.hpp"
#include "support/containers.hpp"
#include "support/strings.hpp"

#include <array>
#include <chrono>
#include <cstring>
#include <deque>
#include <fstream>

#include <fcntl.h>
#include <poll.h>
#include <sys/signalfd.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

namespace apollo::tune {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t lines_of_failure = 10;

runtime::Descriptor create_file(const fs::path &path) {
  runtime::Descriptor file(::open(
      path.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_APPEND | O_CLOEXEC, 0600));
  if (!file)
    runtime::throw_errno(path, "cannot create it");
  return file;
}

/// The child's status, or nothing if `stop` came first.
std::optional<int> wait_for(pid_t child, int children, int stop) {
  std::array<pollfd, 2> watched{{{stop, POLLIN, 0}, {children, POLLIN, 0}}};
  while (watched[0].revents == 0) {
    signalfd_siginfo taken{};
    std::ignore = ::read(children, &taken, sizeof taken);
    int status = 0;
    while (const pid_t ended = std::max(::waitpid(-1, &status, WNOHANG), 0))
      if (ended == child)
        return status;
    ::poll(watched.data(), watched.size(), -1);
  }
  return std::nullopt;
}

/// Each after a line break.
std::string last_lines_of(const fs::path &path) {
  std::ifstream file(path);
  std::deque<std::string> lines;
  for (std::string line; std::getline(file, line);) {
    lines.push_back("\n  " + line);
    if (lines.size() > lines_of_failure)
      lines.pop_front();
  }
  return runtime::joined(lines, "");
}

} // namespace

CommandRuns::CommandRuns(std::vector<std::string> arguments)
    : arguments(std::move(arguments)),
      folder(fs::absolute(".apollo-compare-" + runtime::unique_token())) {
  if (struct stat input{};
      ::fstat(STDIN_FILENO, &input) == 0 && S_ISREG(input.st_mode))
    input_position = ::lseek(STDIN_FILENO, 0, SEEK_CUR);
  runtime::make_folder(folder);
}

CommandRuns::~CommandRuns() {
  std::error_code ignored;
  fs::remove_all(folder, ignored);
}

Command CommandRuns::command_for(Way way) const {
  Command command{arguments,
                  {{"APOLLO_PROFILE", (folder / "profiles").string()},
                   {"APOLLO_REPORT", std::nullopt},
                   {"APOLLO_CHECK", std::nullopt}}};
  const char *given = std::getenv("APOLLO_MODE");
  if (way == Way::as_written) {
    command.environment.emplace_back("APOLLO_MODE", "off");
    for (const char *name : {"APOLLO_VARIANT", "APOLLO_RESIDENCY", "APOLLO_DIR",
                             "APOLLO_MODEL", "APOLLO_MPI"})
      command.environment.emplace_back(name, std::nullopt);
  } else if (given == nullptr ||
             runtime::lower_case(runtime::trimmed(given)) == "off") {
    command.environment.emplace_back("APOLLO_MODE", "tune");
  }
  return command;
}

RunOutcome CommandRuns::execute_once(const Command &command, int stop) const {
  using Kind = RunOutcome::Kind;
  const runtime::Descriptor output = create_file(output_path());
  const runtime::Descriptor errors = create_file(errors_path());
  const runtime::Descriptor children = watch_children();
  if (input_position)
    ::lseek(STDIN_FILENO, *input_position, SEEK_SET);

  pid_t child = 0;
  const auto start = std::chrono::steady_clock::now();
  if (const int error = spawn(
          command,
          {input_position ? STDIN_FILENO : -1, output.get(), errors.get()},
          child))
    return {Kind::not_started, 0, std::strerror(error)};
  const std::optional<int> status = wait_for(child, children.get(), stop);
  const std::chrono::duration<double> elapsed =
      std::chrono::steady_clock::now() - start;
  end_descendants();
  if (status != 0)
    return {Kind::failed, 0, status ? describe_status(*status) : "a signal"};
  return {Kind::measured, elapsed.count(), ""};
}

std::vector<runtime::Profile> CommandRuns::read_profiles(Way way) const {
  std::vector<runtime::Profile> profiles;
  std::error_code none_there;
  for (const auto &entry :
       fs::directory_iterator(folder / "profiles", none_there))
    if (entry.path().extension() == ".json")
      profiles.push_back(runtime::parse_profile(
          runtime::read_file(entry.path(), runtime::most_json_bytes),
          entry.path()));
  if (profiles.empty())
    throw std::runtime_error(
        "the command left no profile of its loops. Build it with apollo-c++, "
        "and with --apollo-openmp if its loops are OpenMP directives. It must "
        "end by exit or by returning from main, and inherit the environment");
  for (const runtime::Profile &profile : profiles) {
    if ((profile.mode == "off") != (way == Way::as_written))
      throw std::runtime_error("the command sets APOLLO_MODE=" + profile.mode +
                               " itself, so it cannot be run in both ways");
    if (profiles.size() < static_cast<std::size_t>(profile.ranks))
      throw std::runtime_error(
          "only " + std::to_string(profiles.size()) + " of " +
          std::to_string(profile.ranks) +
          " ranks left a profile. All must share the current folder and "
          "inherit "
          "the environment; for Open MPI add -x APOLLO_MODE -x APOLLO_PROFILE");
  }
  return profiles;
}

std::optional<TimedRun>
CommandRuns::run(Way way, const std::function<void()> &tick) const {
  fs::remove_all(folder / "profiles");
  const Command command = command_for(way);
  const std::optional<RunOutcome> outcome =
      runner.run([&](int stop) { return execute_once(command, stop); }, tick);
  if (!outcome)
    return std::nullopt;
  if (outcome->kind == RunOutcome::Kind::not_started)
    throw std::runtime_error("cannot start " + arguments.front() + ": " +
                             outcome->cause);
  if (outcome->kind != RunOutcome::Kind::measured) {
    const std::string errors = last_lines_of(errors_path());
    throw std::runtime_error(
        std::string(way == Way::tuned ? "the tuned run"
                                      : "the run as written") +
        " ended with " + outcome->cause +
        (errors.empty() ? last_lines_of(output_path()) : errors));
  }
  return TimedRun{outcome->number, read_profiles(way)};
}

} // namespace apollo::tune
