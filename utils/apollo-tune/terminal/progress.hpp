// Shows that a long command is getting somewhere.
#pragma once

#include <chrono>
#include <cstddef>
#include <string>

namespace apollo::tune {

/// A bar on standard error, which leaves no trace on a terminal. A log gets a
/// plain line every few seconds instead. Quick work shows nothing.
class Progress {
public:
  Progress(std::string label, std::size_t total);
  Progress(const Progress &) = delete;
  Progress &operator=(const Progress &) = delete;
  ~Progress();

  void advance(std::size_t steps = 1);
  /// For work whose size is found out on the way.
  void revise(std::string new_label, std::size_t new_total);
  /// Makes way for a line of text. The bar returns with advance().
  void erase();

private:
  std::string label;
  std::size_t total;
  std::size_t done = 0;
  bool on_terminal;
  bool is_drawn = false;
  std::chrono::steady_clock::time_point last_shown;
};

} // namespace apollo::tune
