// The input of a run: lines of `key = value`, which README.md describes.
#pragma once

#include "problem.hpp"

#include <limits>
#include <string>
#include <vector>

namespace amr {

struct Deck {
  ProblemKind problem{};
  double gamma = 0;
  double end_time = 0;
  double tolerance = 0;
  int cells = 0;
  double height = 1;
  double cfl = 0.8;
  int max_steps = std::numeric_limits<int>::max();

  int levels = 3;
  int regrid_interval = 4;
  double tag_threshold = 0.03;
  int tag_buffer = 2;
  double efficiency = 0.75;
  int smallest_patch = 8;
  int largest_patch = 128;

  std::string output;
  bool is_exchange_tuned = true;

  const char *name() const { return problem_names[static_cast<int>(problem)]; }

  Box domain(int level) const {
    const auto rows = static_cast<int>(std::lround(cells * height));
    return Box{{0, 0}, {cells, rows}}.refined(1 << level);
  }

  double cell_width(int level) const { return 1.0 / (cells << level); }
  double finest_width() const { return cell_width(levels - 1); }
};

/// Reads a deck and then applies overrides, each `key=value`. A mistake throws
/// std::runtime_error, with its place and its cause.
Deck read_deck(const std::string &path,
               const std::vector<std::string> &overrides);

} // namespace amr
