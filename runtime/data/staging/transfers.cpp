#include "data/staging/transfers.hpp"

#include "device/host_memory.hpp"
#include "support/containers.hpp"

#include <cstring>
#include <utility>

namespace apollo::runtime {
namespace {

/// For each way. Beyond it, the driver's own pipeline does as well.
constexpr std::size_t packing_budget = std::size_t{16} << 20U;
/// Pinned memory cannot be paged out, and each rank has its own.
constexpr std::size_t most_pinned_bytes = std::size_t{64} << 20U;

template <class Sections>
std::vector<ByteRange> on_device(const Sections &sections) {
  std::vector<ByteRange> ranges;
  ranges.reserve(sections.size());
  for (const auto &section : sections)
    ranges.push_back(section.block->on_device(section.bytes));
  return ranges;
}

} // namespace

Transfers::Transfers(const Device &device, const Staging &staging,
                     std::vector<Relocation> pointers)
    : device(device), pointers(std::move(pointers)),
      pointer_slots(union_of(this->pointers)) {
  std::size_t upload_budget = packing_budget;
  std::size_t download_budget = packing_budget;
  for (const StagedBlock &block : staging.blocks()) {
    route_uploads(block, upload_budget);
    route_downloads(block, download_budget);
  }
  uploads = TransferBuffer(on_device(sent), Copy::Direction::to_device);
  downloads = TransferBuffer(on_device(fetched), Copy::Direction::to_host);
  if (const std::size_t size = uploads.size() + downloads.size()) {
    char *memory =
        size <= most_pinned_bytes ? device.pinned_buffer(size) : nullptr;
    if (memory == nullptr) {
      pageable.reset(new char[size]);
      memory = pageable.get();
    }
    uploads.place(memory);
    downloads.place(memory + uploads.size());
  }
  pack();

  // First, because it may overwrite the gaps between its sections.
  Copies direct = std::exchange(before_kernel, {});
  uploads.add_copies(before_kernel);
  append(before_kernel, direct);
  downloads.add_copies(with_kernel);
  for (const StagedBlock &block : staging.blocks())
    block.copy_persistent(before_kernel, after_kernel);
}

/// Packing is faster on a GPU. LLVM's x86-64 device gains nothing, and is
/// stricter if it sees each source, so there only a pointer to set forces it.
bool Transfers::is_packed_whole(ByteRange bytes, std::size_t &budget) const {
  if (!device.is_nvidia_gpu() || bytes.size() > std::max(budget, small_section))
    return pointer_slots.overlaps(bytes);
  budget -= std::min(bytes.size(), budget);
  return true;
}

void Transfers::route_uploads(const StagedBlock &block, std::size_t &budget) {
  const ByteUses &uses = block.staged();
  const ByteRanges uncertain = uses.needed - uses.certain;
  for (const ByteRange bytes : uses.needed) {
    if (is_packed_whole(bytes, budget)) {
      sent.push_back({&block, bytes});
      continue;
    }
    const ByteRanges direct = ByteRanges(bytes) - uncertain - uses.with_gaps;
    for (const ByteRange part : direct)
      before_kernel.push_back(Copy::upload(block.device_address(part.begin),
                                           to_pointer(part.begin),
                                           part.size()));
    for (const ByteRange part : ByteRanges(bytes) - direct)
      sent.push_back({&block, part});
  }
}

void Transfers::route_downloads(const StagedBlock &block, std::size_t &budget) {
  const ByteUses &uses = block.staged();
  for (const ByteRange bytes : uses.written) {
    if (is_packed_whole(bytes, budget)) {
      fetched.push_back({&block, bytes});
      continue;
    }
    for (const ByteRange part : ByteRanges(bytes) - uses.with_gaps)
      (uses.needed.overlaps(part) ? after_kernel : with_kernel)
          .push_back(Copy::download(to_pointer(part.begin),
                                    block.device_address(part.begin),
                                    part.size()));
    for (const ByteRange part : ByteRanges(bytes) & uses.with_gaps)
      fetched.push_back({&block, part});
  }
}

void Transfers::pack() {
  for (const auto &[block, bytes] : sent) {
    const ByteRanges &certain = block->staged().certain;
    for (const ByteRange part : ByteRanges(bytes) & certain)
      std::memcpy(uploads.find(block->on_device(part)), to_pointer(part.begin),
                  part.size());
    for (const ByteRange part : ByteRanges(bytes) - certain)
      if (!read_speculatively(uploads.find(block->on_device(part)), part))
        throw OffloadFailure("a section that it may touch cannot be read");
  }
  for (Relocation &pointer : pointers)
    if (char *slot = uploads.find(pointer.on_device()))
      pointer.set(slot);
}

void Transfers::unpack(const std::vector<AtomicBytes> &atomics) const {
  for (const Relocation &pointer : pointers)
    for (const auto *buffer : {&uploads, &downloads})
      if (char *slot = buffer->find(pointer.on_device()))
        pointer.put_back(slot);
  for (const auto &[block, bytes] : fetched) {
    const ByteRanges &with_gaps = block->staged().with_gaps;
    for (const ByteRange part : ByteRanges(bytes) - with_gaps)
      std::memcpy(to_pointer(part.begin),
                  downloads.find(block->on_device(part)), part.size());
    ByteRanges plain = ByteRanges(bytes) & with_gaps;
    for (const AtomicBytes &updated : atomics)
      plain = plain - updated.bytes;
    for (const ByteRange part : plain)
      store_changes(to_pointer(part.begin),
                    uploads.find(block->on_device(part)),
                    downloads.find(block->on_device(part)), part.size());
  }
}

void Transfers::merge(const AtomicBytes &atomics) const {
  for (const auto &[block, bytes] : fetched)
    for (const ByteRange part :
         ByteRanges(bytes) & block->staged().with_gaps & atomics.bytes)
      if (!atomics.merge(part, uploads.find(block->on_device(part)),
                         downloads.find(block->on_device(part))))
        throw OffloadFailure(
            "other code changed a value meanwhile that the kernel updated "
            "atomically, and only sums can be merged; use auto_exec, or keep "
            "the two apart");
}

void Transfers::finish(const std::vector<AtomicBytes> &atomics) {
  device.transfer(after_kernel);
  unpack(atomics);
  // Last, because a counter may tell another thread that the rest is there.
  for (const AtomicBytes &updated : atomics)
    merge(updated);
}

} // namespace apollo::runtime
