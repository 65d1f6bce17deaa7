#include "process/command.hpp"

#include <algorithm>
#include <csignal>
#include <cstring>
#include <regex>

#include <fcntl.h>
#include <spawn.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

namespace apollo::tune {
namespace {

/// Quotes it only if it needs that.
std::string shell_word(const std::string &word) {
  static const std::regex special(R"(^$|^=|[^\w+=/.,:@-])");
  if (!std::regex_search(word, special))
    return word;
  return '\'' + std::regex_replace(word, std::regex("'"), R"('\'')") + '\'';
}

} // namespace

std::string shell_line(const Command &command) {
  std::string line = command.environment.empty() ? "" : " env";
  for (const auto &[name, value] : command.environment)
    if (!value)
      line += " -u " + shell_word(name);
  for (const auto &[name, value] : command.environment)
    if (value)
      line += ' ' + shell_word(name + '=' + *value);
  for (const std::string &argument : command.arguments)
    line += ' ' + shell_word(argument);
  return line.erase(0, 1);
}

int spawn(const Command &command, Streams streams, pid_t &id) {
  for (const auto &[name, value] : command.environment) {
    if (value)
      ::setenv(name.c_str(), value->c_str(), 1);
    else
      ::unsetenv(name.c_str());
  }
  std::vector<std::string> words = command.arguments;
  if (words.empty())
    return ENOENT;
  std::vector<char *> arguments(words.size() + 1);
  std::transform(words.begin(), words.end(), arguments.begin(),
                 [](std::string &word) { return word.data(); });

  posix_spawn_file_actions_t files;
  ::posix_spawn_file_actions_init(&files);
  ::posix_spawn_file_actions_adddup2(&files, streams.output, STDOUT_FILENO);
  ::posix_spawn_file_actions_adddup2(&files, streams.errors, STDERR_FILENO);
  if (streams.input >= 0)
    ::posix_spawn_file_actions_adddup2(&files, streams.input, STDIN_FILENO);
  else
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

std::string describe_status(int status) {
  return WIFSIGNALED(status)
             ? "signal " + std::to_string(WTERMSIG(status)) + " (" +
                   ::strsignal(WTERMSIG(status)) + ")"
             : "exit status " + std::to_string(WEXITSTATUS(status));
}

} // namespace apollo::tune
