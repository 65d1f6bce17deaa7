#include "search/execution.hpp"

#include "process/descendants.hpp"
#include "search/output_pipe.hpp"

#include <algorithm>
#include <array>
#include <chrono>
#include <cstring>

#include <poll.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

namespace apollo::tune {
namespace {

class Execution {
public:
  explicit Execution(const Specification &specification)
      : rule(specification.cost), timeout(specification.timeout),
        reader(rule.pattern),
        output(rule.source == Source::output ? &reader : nullptr),
        errors(rule.source == Source::errors ? &reader : nullptr) {}

  RunOutcome run(const Invocation &invocation, int stop) {
    std::optional<CostFile> file;
    if (rule.source == Source::file)
      file.emplace(invocation.cost_file);
    start = std::chrono::steady_clock::now();
    if (const int error =
            spawn(invocation, {-1, output.write_end(), errors.write_end()}, id))
      return {Kind::not_started, 0, std::strerror(error)};
    const std::optional<int> status = wait(stop);
    const double seconds = elapsed();
    end_descendants();
    output.drain();
    errors.drain();

    if (!status && timeout && seconds >= *timeout)
      return {Kind::timed_out, *timeout,
              "it took more than " + runtime::decimal_text(*timeout) + " s"};
    if (!status)
      return {Kind::failed, 0, "it was stopped"};
    if (*status != 0)
      return {Kind::failed, 0, describe_failure(*status)};
    if (rule.source == Source::wall_time)
      return {Kind::measured, seconds, ""};
    const CostOrCause cost =
        file ? file->read(reader)
             : reader.finish(rule.source == Source::output ? "stdout"
                                                           : "stderr");
    if (const auto *cause = std::get_if<std::string>(&cost))
      return {Kind::failed, 0, *cause};
    return {Kind::measured, std::get<double>(cost), ""};
  }

private:
  using Kind = RunOutcome::Kind;
  using Source = CostRule::Source;

  double elapsed() const {
    const auto now = std::chrono::steady_clock::now();
    return std::chrono::duration<double>(now - start).count();
  }

  /// The command's status, or nothing if it is still running.
  std::optional<int> wait(int stop) {
    std::array<pollfd, 4> watched{{{stop, POLLIN, 0},
                                   {children.get(), POLLIN, 0},
                                   {output.read_end(), POLLIN, 0},
                                   {errors.read_end(), POLLIN, 0}}};
    while (true) {
      int status = 0;
      while (const pid_t ended = std::max(::waitpid(-1, &status, WNOHANG), 0))
        if (ended == id)
          return status;
      const double left = timeout ? *timeout - elapsed() : 60;
      if (left <= 0 || watched[0].revents != 0)
        return std::nullopt;
      if (signalfd_siginfo taken{}; watched[1].revents != 0)
        std::ignore = ::read(children.get(), &taken, sizeof taken);
      output.read_some();
      errors.read_some();
      if (std::exchange(watched[1].revents, 0) == 0)
        ::poll(watched.data(), watched.size(),
               1 + static_cast<int>(1000 * std::min(left, 60.0)));
    }
  }

  std::string describe_failure(int status) const {
    const std::string how = describe_status(status);
    const std::string printed =
        errors.summary().empty() ? output.summary() : errors.summary();
    return printed.empty() ? how : how + ": " + printed;
  }

  const CostRule &rule;
  std::optional<double> timeout;
  CostReader reader;
  OutputPipe output;
  OutputPipe errors;
  runtime::Descriptor children = watch_children();
  std::chrono::steady_clock::time_point start;
  pid_t id = 0;
};

} // namespace

RunOutcome execute(const Specification &specification,
                   const Invocation &invocation, int stop) {
  return Execution(specification).run(invocation, stop);
}

} // namespace apollo::tune
