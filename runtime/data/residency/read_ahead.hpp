// Sizes the pieces in which faults are served. A fault next to a run of earlier
// pieces doubles that run, so a pass in either direction takes few faults, and
// a boundary costs at most twice its pages.
#pragma once

#include "footprint/byte_ranges.hpp"

#include <algorithm>
#include <unordered_map>

namespace apollo::runtime {

class ReadAhead {
public:
  /// The piece to serve for a fault at `page`. It may reach beyond the array.
  ByteRange piece_at(ByteRange page) {
    const std::size_t below = take(run_ending_at, page.begin);
    const std::size_t above = take(run_beginning_at, page.end);
    const std::size_t size =
        std::clamp(std::max(below, above), page.size(), largest_piece);
    const ByteRange piece = below >= above
                                ? ByteRange{page.begin, page.begin + size}
                                : ByteRange{page.end - size, page.end};
    if (below >= above)
      run_ending_at[piece.end] = below + size;
    if (above >= below)
      run_beginning_at[piece.begin] = above + size;
    return piece;
  }

  void forget() {
    if (!run_ending_at.empty() || !run_beginning_at.empty())
      *this = {};
  }

private:
  using Sizes = std::unordered_map<std::uintptr_t, std::size_t>;
  static constexpr std::size_t largest_piece = std::size_t{16} << 20U;

  static std::size_t take(Sizes &sizes, std::uintptr_t address) {
    const auto run = sizes.extract(address);
    return run ? run.mapped() : 0;
  }

  Sizes run_ending_at;
  Sizes run_beginning_at;
};

} // namespace apollo::runtime
