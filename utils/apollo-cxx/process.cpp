#include "process.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <system_error>

namespace apollo::cxx {
namespace {

std::vector<char *> argv_of(const Arguments &command) {
  std::vector<char *> argv;
  argv.reserve(command.size() + 1);
  for (const std::string &argument : command)
    argv.push_back(const_cast<char *>(argument.c_str()));
  argv.push_back(nullptr);
  return argv;
}

} // namespace

std::optional<std::string> output_of(const Arguments &command) {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0)
    return std::nullopt;
  const auto [reading, writing] = ends;

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, writing, STDOUT_FILENO);
  posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null",
                                   O_WRONLY, 0);
  pid_t child = 0;
  const bool started =
      posix_spawnp(&child, command[0].c_str(), &actions, nullptr,
                   argv_of(command).data(), environ) == 0;
  posix_spawn_file_actions_destroy(&actions);
  close(writing);

  std::string output;
  std::array<char, 4096> buffer{};
  for (ssize_t size = 0;
       (size = read(reading, buffer.data(), buffer.size())) > 0;)
    output.append(buffer.data(), static_cast<std::size_t>(size));
  close(reading);

  int status = 0;
  if (!started || waitpid(child, &status, 0) != child || status != 0)
    return std::nullopt;
  return output;
}

void replace_process(const Arguments &command) {
  execv(command[0].c_str(), argv_of(command).data());
  throw std::system_error(errno, std::generic_category(),
                          "cannot run " + command[0]);
}

} // namespace apollo::cxx
