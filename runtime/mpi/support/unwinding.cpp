#include "mpi/support/unwinding.hpp"

#include "support/messages.hpp"

#include <exception>

namespace apollo::mpi::detail {

UnwindingDeadline::UnwindingDeadline(const std::string &operation,
                                     std::chrono::seconds limit) {
  if (std::uncaught_exceptions() == 0)
    return;
  watchdog = std::async(
      std::launch::async, [operation, limit, over = done.get_future()] {
        if (over.wait_for(limit) == std::future_status::timeout)
          runtime::fail("an exception was thrown between start() and wait() "
                        "of " +
                        operation +
                        ", and the other ranks have not completed that call "
                        "in " +
                        std::to_string(limit.count()) +
                        " s; to see the exception, catch it where the "
                        "operation is still alive");
      });
}

} // namespace apollo::mpi::detail
