// Runs a command under a monitor: a forked process that times it, reads its
// output and ends what it leaves. The monitor watches a socket to this process,
// so the command ends even if this one is killed outright. Until then the
// monitor also holds a journal's lock, so no resumed search runs beside it.
#pragma once

#include "process/outcome.hpp"
#include "store/files.hpp"

#include <csignal>
#include <functional>
#include <optional>

namespace apollo::tune {

/// What the monitor does. It must end the command once `stop` can be read.
using Job = std::function<RunOutcome(int stop)>;

/// Holds back SIGINT, SIGTERM and SIGHUP while it lives. One that came then
/// ends the program from the destructor, in the way that shells expect.
class Runner {
public:
  Runner();
  ~Runner();

  /// Nothing once a signal has come. Calls `tick` now and then as it waits.
  std::optional<RunOutcome> run(const Job &job,
                                const std::function<void()> &tick) const;

private:
  bool is_interrupted() const;

  sigset_t previous_mask{};
  runtime::Descriptor signals;
};

} // namespace apollo::tune
