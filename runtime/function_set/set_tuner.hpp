// The two ways in which a function set chooses. Both are thread-safe.
#pragma once

#include "session/selector.hpp"
#include "tuning/search/search.hpp"

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace apollo::runtime {

using NamedShares = std::vector<std::pair<std::string, double>>;

class SetTuner {
public:
  virtual ~SetTuner() = default;

  virtual Pick pick(std::uint64_t size) = 0;
  virtual void record(const Pick &pick, std::uint64_t size, double seconds) = 0;
  virtual void withdraw(std::size_t alternative, std::uint64_t size) = 0;
  virtual std::optional<std::size_t> winner(std::uint64_t size) = 0;
  virtual NamedShares shares(std::uint64_t /*size*/) { return {}; }
};

/// Chooses as kernels do, in every APOLLO_MODE.
std::unique_ptr<SetTuner> make_selecting_tuner(Tunable tunable);

/// One search for each size class that the history has no answer for.
std::unique_ptr<SetTuner> make_searching_tuner(Tunable tunable, Space space,
                                               SearchMethod method);

} // namespace apollo::runtime
