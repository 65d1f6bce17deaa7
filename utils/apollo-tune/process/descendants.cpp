#include "process/descendants.hpp"

#include <chrono>
#include <csignal>
#include <filesystem>
#include <fstream>
#include <set>
#include <sstream>
#include <thread>
#include <vector>

#include <sys/wait.h>
#include <unistd.h>

namespace apollo::tune {
namespace {

constexpr std::chrono::seconds grace_period(2);
constexpr std::chrono::seconds kill_timeout(30);

/// Reaps those that have ended.
bool has_children() {
  pid_t ended = 0;
  do
    ended = ::waitpid(-1, nullptr, WNOHANG);
  while (ended > 0);
  return ended == 0;
}

/// Their ids cannot pass to other processes until this one reaps them.
std::vector<pid_t> list_children() {
  std::vector<pid_t> children;
  std::error_code ignored;
  for (const auto &entry :
       std::filesystem::directory_iterator("/proc", ignored)) {
    pid_t id = 0;
    if (!(std::istringstream(entry.path().filename()) >> id))
      continue;
    // "ID (NAME) STATE PARENT", where NAME may hold anything.
    std::string status;
    std::getline(std::ifstream(entry.path() / "stat"), status, '\0');
    std::istringstream fields(status.substr(status.rfind(')') + 1));
    char state = 0;
    pid_t parent = 0;
    if (fields >> state >> parent && parent == ::getpid())
      children.push_back(id);
  }
  return children;
}

} // namespace

void end_descendants() {
  const auto start = std::chrono::steady_clock::now();
  // A second SIGTERM makes mpirun skip its cleaning up.
  std::set<pid_t> terminated;
  while (has_children()) {
    const auto waited = std::chrono::steady_clock::now() - start;
    if (waited > kill_timeout)
      return;
    for (const pid_t child : list_children()) {
      const pid_t group = ::getpgid(child);
      const pid_t target = group > 1 && group != ::getpgrp() ? -group : child;
      if (waited > grace_period)
        ::kill(target, SIGKILL);
      else if (terminated.insert(target).second)
        ::kill(target, SIGTERM);
    }
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
}

} // namespace apollo::tune
