// An exception may be one rank's alone. A destructor that waits for the others
// can then keep it from its handler for ever.
#pragma once

#include <chrono>
#include <future>
#include <string>

namespace apollo::mpi::detail {

/// Guards a destructor's wait for a call in flight, which cannot be skipped as
/// MPI is using the buffers. During an exception, it ends the job with a
/// message if it lives too long. Otherwise it does nothing.
class UnwindingDeadline {
public:
  explicit UnwindingDeadline(
      const std::string &operation,
      std::chrono::seconds limit = std::chrono::seconds(30));
  ~UnwindingDeadline() { done.set_value(); }

private:
  std::promise<void> done;
  std::future<void> watchdog;
};

} // namespace apollo::mpi::detail
