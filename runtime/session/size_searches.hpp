// One search for each size class that the history has no answer for. Not
// thread-safe.
#pragma once

#include "session/tunable.hpp"
#include "tuning/step.hpp"

#include <map>
#include <memory>
#include <utility>

namespace apollo::runtime {

using NamedShares = std::vector<std::pair<std::string, double>>;

class SizeSearches {
public:
  /// Both must outlive it.
  SizeSearches(const Tunable &tunable, const Tunable::Searched &how)
      : tunable(tunable), how(how) {}

  Step next(std::uint64_t size);
  void record(std::uint64_t size, std::size_t alternative, double seconds);
  void withdraw(std::size_t alternative, std::uint64_t size);

  std::optional<std::size_t> winner(std::uint64_t size) {
    return class_of(size).winner;
  }
  NamedShares shares(std::uint64_t size);

private:
  struct SizeClass {
    std::unique_ptr<Search> search; ///< Null if the history knew the winner.
    std::optional<std::size_t> winner;
  };

  SizeClass &class_of(std::uint64_t size);
  void settle_if_finished(SizeClass &sizes, std::uint64_t size) const;

  const Tunable &tunable;
  const Tunable::Searched &how;
  std::map<unsigned, SizeClass> classes;
};

} // namespace apollo::runtime
