#include "process/monitor.hpp"

#include "store/text.hpp"

#include <array>

#include <fcntl.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

namespace apollo::tune {
namespace {

constexpr int milliseconds_per_tick = 1000;

struct MonitorReport {
  bool has_outcome; ///< Or else `cause` is the monitor's own trouble.
  RunOutcome::Kind kind;
  double number;
  std::array<char, runtime::most_text_bytes> cause;
};

/// Ctrl-C and Ctrl-Z are then for this program alone, and a command that asks
/// for a password fails and does not hang.
void detach_from_terminal() {
  ::setpgid(0, 0);
  const runtime::Descriptor terminal(::open("/dev/tty", O_RDWR | O_CLOEXEC));
  if (terminal)
    ::ioctl(terminal.get(), TIOCNOTTY);
}

[[noreturn]] void run_monitor(const Job &job, int socket) {
  MonitorReport report{};
  std::string cause;
  try {
    // It must outlive `killall -9 apollo-tune`.
    ::prctl(PR_SET_NAME, "apollo-monitor");
    detach_from_terminal();
    // Descendants that lose their parent become children of this process, and
    // so stay within reach.
    ::prctl(PR_SET_CHILD_SUBREAPER, 1);
    const RunOutcome outcome = job(socket);
    report = {true, outcome.kind, outcome.number, {}};
    cause = outcome.cause;
  } catch (const std::exception &error) {
    cause = error.what();
  }
  runtime::storable_text(cause).copy(report.cause.data(),
                                     report.cause.size() - 1);
  ::send(socket, &report, sizeof report, MSG_NOSIGNAL);
  ::_exit(0);
}

} // namespace

Runner::Runner() {
  sigset_t held;
  ::sigemptyset(&held);
  for (const int number : {SIGINT, SIGTERM, SIGHUP}) {
    struct sigaction action{};
    ::sigaction(number, nullptr, &action);
    // As under nohup.
    if (action.sa_handler != SIG_IGN)
      ::sigaddset(&held, number);
  }
  signals = runtime::Descriptor(::signalfd(-1, &held, SFD_CLOEXEC));
  if (!signals)
    runtime::throw_errno("the command", "cannot watch it");
  ::sigprocmask(SIG_BLOCK, &held, &previous_mask);
}

Runner::~Runner() { ::sigprocmask(SIG_SETMASK, &previous_mask, nullptr); }

bool Runner::is_interrupted() const {
  pollfd watched{signals.get(), POLLIN, 0};
  return ::poll(&watched, 1, 0) > 0;
}

std::optional<RunOutcome> Runner::run(const Job &job,
                                      const std::function<void()> &tick) const {
  if (is_interrupted())
    return std::nullopt;
  std::array<int, 2> ends{};
  if (::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0)
    runtime::throw_errno("the command", "cannot watch it");
  const runtime::Descriptor socket(ends[0]);
  const pid_t monitor = ::fork();
  if (monitor == 0) {
    ::close(ends[0]);
    run_monitor(job, ends[1]);
  }
  ::close(ends[1]);
  if (monitor < 0)
    runtime::throw_errno("the command", "cannot start it");

  std::array<pollfd, 2> watched{
      {{socket.get(), POLLIN, 0}, {signals.get(), POLLIN, 0}}};
  while (::poll(watched.data(), watched.size(), milliseconds_per_tick) <= 0)
    tick();
  ::shutdown(socket.get(), SHUT_WR);
  MonitorReport report{};
  const ssize_t count =
      ::recv(socket.get(), &report, sizeof report, MSG_WAITALL);
  ::waitpid(monitor, nullptr, 0);

  // A batch system signals the command too, which is no fault of the command.
  if (is_interrupted())
    return std::nullopt;
  if (count != sizeof report)
    throw std::runtime_error("the process that watched the command was killed");
  if (!report.has_outcome)
    throw std::runtime_error(report.cause.data());
  return RunOutcome{report.kind, report.number, report.cause.data()};
}

} // namespace apollo::tune
