// A function set's part of what APOLLO_REPORT=1 prints at exit.
#pragma once

#include "session/selector.hpp"

#include <cstddef>
#include <cstdint>
#include <map>
#include <mutex>
#include <string>

namespace apollo::runtime {

/// Its text is printed even if it is destroyed before the program ends.
class SetReport {
public:
  /// The selector must outlive it.
  explicit SetReport(Selector &selector);
  ~SetReport();

  void count(std::size_t alternative, std::uint64_t size);
  std::string text();

private:
  struct Calls {
    std::uint64_t smallest;
    std::uint64_t largest;
    std::map<std::size_t, std::uint64_t> by_alternative;
  };

  std::string describe(const Calls &calls) const;

  Selector &selector;
  std::size_t position;
  std::mutex mutex;
  std::map<unsigned, Calls> by_class;
};

} // namespace apollo::runtime
