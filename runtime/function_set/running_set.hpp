// A function set from its first call on. Thread-safe, and holds no lock while
// an alternative runs.
#pragma once

#include "function_set/set_report.hpp"

#include <apollo/detail/routes.hpp>
#include <apollo/function_set.hpp>

#include <array>
#include <atomic>
#include <map>
#include <mutex>
#include <set>

namespace apollo::runtime {

/// Sizes are at least 1.
class RunningSet {
public:
  explicit RunningSet(Tunable tunable);

  detail::SetCall begin(std::uint64_t size);
  void end(const detail::SetCall &call, bool has_returned, double seconds);

  Selector selector;

private:
  /// An alternative, and how many more calls may take it unmeasured.
  struct alignas(std::uint64_t) Allowance {
    std::uint32_t alternative;
    std::uint32_t calls;
  };

  /// Of the measured calls in one size class.
  struct Conduct {
    std::map<std::size_t, unsigned> throws;
    std::set<std::size_t> has_returned;
    std::size_t withdrawn = 0;
  };

  detail::SetCall choose(std::uint64_t size);
  void note_exception(std::size_t alternative, std::uint64_t size);

  std::optional<SetReport> report;
  std::array<std::atomic<Allowance>, detail::size_class_count> allowances{};
  std::mutex mutex;
  std::map<unsigned, Conduct> conduct;
  bool has_warned = false;
};

} // namespace apollo::runtime
