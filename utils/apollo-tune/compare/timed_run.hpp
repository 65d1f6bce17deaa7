// One run of the command that is compared.
#pragma once

#include "process/command.hpp"
#include "process/monitor.hpp"
#include "store/profile_file.hpp"

#include <cstdint>
#include <filesystem>
#include <functional>

namespace apollo::tune {

enum class Way : std::uint8_t { as_written, tuned };

struct TimedRun {
  double seconds = 0;
  /// One for each of its processes that has Apollo's loops.
  std::vector<runtime::Profile> profiles;
};

/// Keeps a run's output and profiles in a hidden folder of the current one,
/// which the ranks on other nodes are likeliest to share.
class CommandRuns {
public:
  explicit CommandRuns(std::vector<std::string> arguments);
  CommandRuns(const CommandRuns &) = delete;
  CommandRuns &operator=(const CommandRuns &) = delete;
  ~CommandRuns();

  /// Nothing once a signal has come. Throws if the command fails, or did not
  /// run in that way.
  std::optional<TimedRun> run(Way way, const std::function<void()> &tick) const;

  // Of the latest run.
  std::filesystem::path output_path() const { return folder / "output"; }
  std::filesystem::path errors_path() const { return folder / "errors"; }

private:
  Command command_for(Way way) const;
  RunOutcome execute_once(const Command &command, int stop) const;
  std::vector<runtime::Profile> read_profiles(Way way) const;

  /// First, so that the folder is gone before a signal ends the program.
  Runner runner;
  std::vector<std::string> arguments;
  std::filesystem::path folder;
  /// Where each run starts to read standard input, if that is a file.
  std::optional<off_t> input_position;
};

} // namespace apollo::tune
