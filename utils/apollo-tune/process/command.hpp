// Starts a user's command, never through a shell.
#pragma once

#include "store/files.hpp"

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <sys/types.h>

namespace apollo::tune {

struct Command {
  std::vector<std::string> arguments; ///< The program first.
  /// Changes to the inherited environment. Nothing unsets the variable.
  std::vector<std::pair<std::string, std::optional<std::string>>> environment;
};

/// For a person to paste into a shell.
std::string shell_line(const Command &command);

struct Streams {
  int input; ///< Negative for none.
  int output;
  int errors;
};

// These two are only for a monitor: they change its environment and signals.

/// Returns an errno, or 0.
int spawn(const Command &command, Streams streams, pid_t &id);
/// A signalfd that can be read once a child has ended.
runtime::Descriptor watch_children();

/// As waitpid gives it.
std::string describe_status(int status);

} // namespace apollo::tune
