#include "terminal/progress.hpp"

#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <string_view>
#include <utility>

namespace apollo::tune {
namespace {

constexpr const char *erase_line = "\r\x1b[K";

bool can_redraw() {
  const char *kind = std::getenv("TERM");
  return isatty(STDERR_FILENO) != 0 && kind != nullptr &&
         std::string_view(kind) != "dumb";
}

} // namespace

Progress::Progress(std::string label, std::size_t total)
    : label(std::move(label)), total(std::max<std::size_t>(total, 1)),
      on_terminal(can_redraw()), last_shown(std::chrono::steady_clock::now()) {}

Progress::~Progress() { erase(); }

void Progress::revise(std::string new_label, std::size_t new_total) {
  label = std::move(new_label);
  total = std::max<std::size_t>(new_total, 1);
}

void Progress::erase() {
  if (std::exchange(is_drawn, false))
    std::fputs(erase_line, stderr);
}

void Progress::advance(std::size_t steps) {
  done = std::min(done + steps, total);
  const auto now = std::chrono::steady_clock::now();
  if (now - last_shown < std::chrono::milliseconds(on_terminal ? 100 : 5000))
    return;
  last_shown = now;

  const std::size_t percent = 100 * done / total;
  if (!on_terminal) {
    std::fprintf(stderr, "%s: %zu%%\n", label.c_str(), percent);
    return;
  }
  constexpr std::size_t width = 30;
  std::string bar(width * done / total, '#');
  bar.resize(width, '.');
  std::fprintf(stderr, "%s%s [%s] %zu%%", erase_line, label.c_str(),
               bar.c_str(), percent);
  is_drawn = true;
}

} // namespace apollo::tune
