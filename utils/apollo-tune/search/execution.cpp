#include "search/execution.hpp"

#include "search/descendants.hpp"
#include "search/output_pipe.hpp"

#include <algorithm>
#include <array>
#include <chrono>
#include <csignal>
#include <cstring>

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

namespace apollo::tune {
namespace {

/// Returns an errno, or 0. posix_spawnp never falls back on a shell.
int spawn(const Invocation &invocation, int output, int errors, pid_t &id) {
  for (const auto &[name, value] : invocation.environment) {
    if (value)
      ::setenv(name.c_str(), value->c_str(), 1);
    else
      ::unsetenv(name.c_str());
  }
  std::vector<std::string> words = invocation.arguments;
  if (words.empty())
    return ENOENT;
  std::vector<char *> arguments(words.size() + 1);
  std::transform(words.begin(), words.end(), arguments.begin(),
                 [](std::string &word) { return word.data(); });

  posix_spawn_file_actions_t files;
  ::posix_spawn_file_actions_init(&files);
  ::posix_spawn_file_actions_adddup2(&files, output, STDOUT_FILENO);
  ::posix_spawn_file_actions_adddup2(&files, errors, STDERR_FILENO);
  ::posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null",
                                     O_RDONLY, 0);
  posix_spawnattr_t attributes;
  ::posix_spawnattr_init(&attributes);
  sigset_t none;
  ::sigemptyset(&none);
  ::posix_spawnattr_setsigmask(&attributes, &none);
  ::posix_spawnattr_setflags(&attributes,
                             POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETPGROUP);
  const int error = ::posix_spawnp(&id, arguments.front(), &files, &attributes,
                                   arguments.data(), environ);
  ::posix_spawnattr_destroy(&attributes);
  ::posix_spawn_file_actions_destroy(&files);
  return error;
}

runtime::Descriptor watch_children() {
  sigset_t signals;
  ::sigemptyset(&signals);
  ::sigaddset(&signals, SIGCHLD);
  ::sigprocmask(SIG_BLOCK, &signals, nullptr);
  // If it is ignored, children leave no status.
  std::signal(SIGCHLD, SIG_DFL);
  runtime::Descriptor watch(
      ::signalfd(-1, &signals, SFD_CLOEXEC | SFD_NONBLOCK));
  if (!watch)
    runtime::throw_errno("the command", "cannot watch it");
  return watch;
}

class Execution {
public:
  explicit Execution(const Specification &specification)
      : rule(specification.cost), timeout(specification.timeout),
        reader(rule.pattern),
        output(rule.source == Source::output ? &reader : nullptr),
        errors(rule.source == Source::errors ? &reader : nullptr) {}

  RunOutcome run(const Invocation &invocation, int stop) {
    std::optional<CostFile> file;
    if (rule.source == Source::file)
      file.emplace(invocation.cost_file);
    start = std::chrono::steady_clock::now();
    if (const int error =
            spawn(invocation, output.write_end(), errors.write_end(), id))
      return {Kind::not_started, 0, std::strerror(error)};
    const std::optional<int> status = wait(stop);
    const double seconds = elapsed();
    end_descendants();
    output.drain();
    errors.drain();

    if (!status && timeout && seconds >= *timeout)
      return {Kind::timed_out, *timeout,
              "it took more than " + runtime::decimal_text(*timeout) + " s"};
    if (!status)
      return {Kind::failed, 0, "it was stopped"};
    if (*status != 0)
      return {Kind::failed, 0, describe_failure(*status)};
    if (rule.source == Source::wall_time)
      return {Kind::measured, seconds, ""};
    const CostOrCause cost =
        file ? file->read(reader)
             : reader.finish(rule.source == Source::output ? "stdout"
                                                           : "stderr");
    if (const auto *cause = std::get_if<std::string>(&cost))
      return {Kind::failed, 0, *cause};
    return {Kind::measured, std::get<double>(cost), ""};
  }

private:
  using Kind = RunOutcome::Kind;
  using Source = CostRule::Source;

  double elapsed() const {
    const auto now = std::chrono::steady_clock::now();
    return std::chrono::duration<double>(now - start).count();
  }

  /// The command's status, or nothing if it is still running.
  std::optional<int> wait(int stop) {
    std::array<pollfd, 4> watched{{{stop, POLLIN, 0},
                                   {children.get(), POLLIN, 0},
                                   {output.read_end(), POLLIN, 0},
                                   {errors.read_end(), POLLIN, 0}}};
    while (true) {
      int status = 0;
      while (const pid_t ended = std::max(::waitpid(-1, &status, WNOHANG), 0))
        if (ended == id)
          return status;
      const double left = timeout ? *timeout - elapsed() : 60;
      if (left <= 0 || watched[0].revents != 0)
        return std::nullopt;
      if (signalfd_siginfo taken{}; watched[1].revents != 0)
        std::ignore = ::read(children.get(), &taken, sizeof taken);
      output.read_some();
      errors.read_some();
      if (std::exchange(watched[1].revents, 0) == 0)
        ::poll(watched.data(), watched.size(),
               1 + static_cast<int>(1000 * std::min(left, 60.0)));
    }
  }

  std::string describe_failure(int status) const {
    const std::string how =
        WIFSIGNALED(status)
            ? "signal " + std::to_string(WTERMSIG(status)) + " (" +
                  ::strsignal(WTERMSIG(status)) + ")"
            : "exit status " + std::to_string(WEXITSTATUS(status));
    const std::string printed =
        errors.summary().empty() ? output.summary() : errors.summary();
    return printed.empty() ? how : how + ": " + printed;
  }

  const CostRule &rule;
  std::optional<double> timeout;
  CostReader reader;
  OutputPipe output;
  OutputPipe errors;
  runtime::Descriptor children = watch_children();
  std::chrono::steady_clock::time_point start;
  pid_t id = 0;
};

} // namespace

RunOutcome execute(const Specification &specification,
                   const Invocation &invocation, int stop) {
  // Descendants that lose their parent become children of this process, and so
  // stay within reach.
  ::prctl(PR_SET_CHILD_SUBREAPER, 1);
  return Execution(specification).run(invocation, stop);
}

} // namespace apollo::tune
