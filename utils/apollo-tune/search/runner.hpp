// Runs the command under a monitor: a forked process that times it, reads its
// output and ends what it leaves. The monitor watches a socket to this process,
// so the command ends even if this one is killed outright. Until then the
// monitor also holds the journal's lock, so no resumed search runs beside it.
#pragma once

#include "search/invocation.hpp"
#include "search/outcome.hpp"
#include "store/files.hpp"

#include <csignal>
#include <functional>

namespace apollo::tune {

/// Holds back SIGINT, SIGTERM and SIGHUP while it lives. One that came then
/// ends the program from the destructor, in the way that shells expect.
class Runner {
public:
  explicit Runner(const Specification &specification);
  ~Runner();

  /// Nothing once a signal has come. Calls `tick` now and then as it waits.
  std::optional<RunOutcome> run(const runtime::Point &point,
                                const std::function<void()> &tick) const;

private:
  bool is_interrupted() const;

  const Specification &specification;
  sigset_t previous_mask{};
  runtime::Descriptor signals;
};

} // namespace apollo::tune
