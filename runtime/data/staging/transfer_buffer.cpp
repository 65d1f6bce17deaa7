#include "data/staging/transfer_buffer.hpp"

#include <algorithm>
#include <cstring>

namespace apollo::runtime {
namespace {

constexpr std::size_t run_alignment = 64;

} // namespace

TransferBuffer::TransferBuffer(std::vector<ByteRange> sections,
                               Copy::Direction direction)
    : direction(direction) {
  sort_by_address(sections);
  ByteRange last;
  for (const ByteRange section : sections) {
    const ByteRange gap{last.end, section.begin};
    const bool are_small =
        std::max(last.size(), section.size()) <= small_section;
    if (runs.empty() || gap.size() > (are_small ? widest_gap : 0)) {
      runs.push_back({section, 0});
    } else {
      runs.back().bytes.end = section.end;
      if (!gap.empty())
        gaps.push_back(gap);
    }
    last = section;
  }
  for (Run &run : runs) {
    run.offset = total;
    total +=
        (run.bytes.size() + run_alignment - 1) / run_alignment * run_alignment;
  }
}

void TransferBuffer::place(char *memory) {
  base = memory;
  // A kernel that read a gap would get a NaN, and not an older launch's value.
  if (direction == Copy::Direction::to_device)
    for (const ByteRange gap : gaps)
      std::memset(find(gap), 0xFF, gap.size());
}

char *TransferBuffer::find(ByteRange bytes) const {
  const Run *run = find_containing(runs, bytes);
  if (run == nullptr)
    return nullptr;
  return base + run->offset + (bytes.begin - run->bytes.begin);
}

void TransferBuffer::add_copies(Copies &copies) const {
  for (const auto &[bytes, offset] : runs)
    copies.push_back(
        Copy::between(base + offset, bytes.begin, bytes.size(), direction));
}

} // namespace apollo::runtime
