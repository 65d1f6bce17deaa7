// A block across the contiguous axis has thousands of short rows. Marked stale,
// each would later be a transfer of its own. So reading leaves what is stale as
// it is, and writing goes to both copies.
#include "data/residency/blocks.hpp"

#include "data/residency/block_copy.hpp"
#include "data/residency/residency.hpp"
#include "heap/heap.hpp"
#include "heap/holds.hpp"
#include "support/containers.hpp"
#include "support/immortal.hpp"
#include "support/messages.hpp"
#include "support/scope_exit.hpp"
#include "support/watch.hpp"

namespace apollo::runtime {
namespace {

using detail::BlockedArray;
using detail::Towards;

ByteRange bytes_of(const BlockedArray &array) {
  return ByteRange::at(array.data, array.size);
}

/// Some blocks of one array.
struct ArrayBlocks {
  /// Calls `visit(row, its offset when packed)`.
  template <class Visit> void for_each_row(Visit visit) const {
    std::size_t offset = 0;
    for (const StridedBlock &block : blocks)
      for (std::size_t plane = 0; plane < block.planes; ++plane)
        for (std::size_t row = 0; row < block.rows; ++row) {
          visit(ByteRange::at(array.data + block.offset +
                                  (plane * block.plane_stride) +
                                  (row * block.row_stride),
                              block.row_size),
                offset);
          offset += block.row_size;
        }
  }

  ByteRange span_of(const StridedBlock &block) const {
    return ByteRange::at(array.data + block.offset,
                         ((block.planes - 1) * block.plane_stride) +
                             ((block.rows - 1) * block.row_stride) +
                             block.row_size);
  }

  bool may_overlap(const RangeTree &bytes) const {
    return any_of(blocks, [&](const auto &block) {
      return bytes.overlaps(span_of(block));
    });
  }

  const BlockedArray &array;
  const std::vector<StridedBlock> &blocks;
};

/// The blocks in the device's copy of an array. Needs the residency's lock.
class DeviceBlocks : ArrayBlocks {
public:
  DeviceBlocks(ArrayBlocks selection, const DeviceBuffer &copy)
      : ArrayBlocks(selection), copy(copy), device(copy.device()) {
    for (const StridedBlock &block : blocks)
      size += block.size();
  }

  void download(std::byte *packed) const {
    const std::uintptr_t there = scratch();
    if (there != 0 && run_kernels(there, Towards::packed))
      return device.transfer({Copy::download(packed, there, size)});
    Copies rows;
    for_each_row([&](ByteRange row, std::size_t at) {
      rows.push_back(
          Copy::download(packed + at, copy.address_of(row.begin), row.size()));
    });
    device.transfer(rows);
  }

  void upload(const std::byte *packed) const {
    const std::uintptr_t there = scratch();
    if (there != 0 &&
        run_kernels(there, Towards::array, {Copy::upload(there, packed, size)}))
      return;
    Copies rows;
    for_each_row([&](ByteRange row, std::size_t at) {
      rows.push_back(
          Copy::upload(copy.address_of(row.begin), packed + at, row.size()));
    });
    device.transfer(rows);
  }

private:
  struct Scratch {
    std::optional<DeviceBuffer> buffer;
    std::size_t size = 0;
    /// The latest kernel that the device could not run.
    detail::BlockKernel failed_kernel = nullptr;
  };

  Scratch &own_scratch() const {
    return immortal<std::map<int, Scratch>>()[device.number()];
  }

  /// Room on the device for the packed blocks. Zero if they must go by rows.
  std::uintptr_t scratch() const try {
    Scratch &own = own_scratch();
    if (own.failed_kernel == array.kernel)
      return 0;
    if (!own.buffer || own.size < size) {
      own.buffer.emplace(device, ByteRange{0, size});
      own.size = size;
    }
    return own.buffer->address_of(0);
  } catch (const OffloadFailure &) {
    return 0;
  }

  bool run_kernels(std::uintptr_t packed, Towards towards,
                   const Copies &before = {}) const try {
    const auto run = [&](detail::Atomic<bool> &has_failed) {
      for (const StridedBlock &block : blocks) {
        if (!array.kernel({device.number(),
                           copy.address_of(bytes_of(array).begin), packed,
                           block, towards}))
          return has_failed.store(true);
        packed += block.size();
      }
    };
    device.prepare_for(reinterpret_cast<const void *>(array.kernel));
    device.launch(before, run, {});
    return true;
  } catch (const OffloadFailure &) {
    own_scratch().failed_kernel = array.kernel;
    return false;
  }

  const DeviceBuffer &copy;
  const Device &device;
  std::size_t size = 0;
};

/// Fetches the blocks from the device, but for the bytes that are stale there.
void gather_from_device(ArrayBlocks selection, const TrackedArray &tracked,
                        std::byte *packed) {
  DeviceBlocks(selection, *tracked.device_copy()).download(packed);
  const RangeTree &newer_on_host = tracked.stale_on(Side::device);
  if (!selection.may_overlap(newer_on_host))
    return;
  selection.for_each_row([&](ByteRange row, std::size_t at) {
    if (newer_on_host.overlaps(row))
      for (const ByteRange part : newer_on_host &ByteRanges(row))
        std::memcpy(packed + at + (part.begin - row.begin),
                    to_pointer(part.begin), part.size());
  });
}

/// Whether the device would have to fetch most of it anyway.
bool lives_on_host(const TrackedArray &tracked, ByteRange bytes) {
  return !tracked.has_copy() ||
         (!tracked.stale_on(Side::host).overlaps(bytes) &&
          (tracked.stale_on(Side::device) & ByteRanges(bytes)).size() >
              bytes.size() / 2);
}

/// After the host's copy has been written.
void scatter_tracked(ArrayBlocks selection, TrackedArray &tracked,
                     const std::byte *packed) {
  if (lives_on_host(tracked, bytes_of(selection.array))) {
    ByteRanges written;
    for (const StridedBlock &block : selection.blocks)
      written.add(selection.span_of(block));
    return tracked.note_written(Side::host, written);
  }
  DeviceBlocks(selection, *tracked.device_copy()).upload(packed);
  tracked.version = new_version();
}

bool is_guarded(const BlockedArray &array) {
  if (!heap::contains(array.data))
    return false;
  const auto held = residency().lock();
  const TrackedArray *tracked = residency().array_around(bytes_of(array));
  return tracked != nullptr && tracked->guard;
}

/// For an array in the heap that may have a guard. Returns false, having done
/// nothing, if the host is to copy the blocks, and fault where it must.
template <class Move>
bool move_on_device(ArrayBlocks selection, bool writes, Move move) {
  const auto held = residency().lock();
  TrackedArray *tracked = residency().array_around(bytes_of(selection.array));
  if (tracked == nullptr || !tracked->has_copy())
    return false;
  ByteRanges pages;
  selection.for_each_row(
      [&](ByteRange row, std::size_t) { pages.add(heap::pages_of(row)); });
  // Pages that a device has only read, it will want again.
  const bool is_worthwhile =
      tracked->stale_on(Side::host).overlaps(pages) ||
      (writes && !lives_on_host(*tracked, bytes_of(selection.array)));
  if (!is_worthwhile || heap::held_among(tracked->bytes).overlaps(pages))
    return false;
  residency().shield_from_eviction(*tracked);
  const ScopeExit ended([] { residency().end_launch(); });
  tracked->refresh(Side::device, pages);
  move(DeviceBlocks(selection, *tracked->device_copy()));
  if (writes)
    tracked->note_written(Side::device, pages);
  return true;
}

/// Whether no Resident covers a part of it.
bool is_left_to_guards(const BlockedArray &array) {
  const auto held = residency().lock();
  return heap::contains(array.data) &&
         all_of(residency().arrays_in(bytes_of(array)),
                [](const TrackedArray *one) { return one->is_in_heap(); });
}

void pack_on_host(ArrayBlocks selection, std::byte *packed) {
  for (const StridedBlock &block : selection.blocks) {
    pack_block(packed, selection.array.data, block);
    packed += block.size();
  }
}

void unpack_on_host(ArrayBlocks selection, const std::byte *packed) {
  for (const StridedBlock &block : selection.blocks) {
    unpack_block(selection.array.data, block, packed);
    packed += block.size();
  }
}

[[noreturn]] void fail_to_move_halo(const OffloadFailure &failure) {
  fail(std::string("the halo of an array on the device is lost: ") +
       failure.what());
}

} // namespace
} // namespace apollo::runtime

namespace apollo::detail {
inline namespace APOLLO_INTERFACE {

bool may_leave_host(const BlockedArray &array) {
  return runtime::is_guarded(array) ||
         (runtime::is_watching(watch_residents) &&
          !runtime::residency().arrays_in(runtime::bytes_of(array)).empty());
}

void gather_blocks(const BlockedArray &array,
                   const std::vector<StridedBlock> &blocks,
                   std::byte *packed) try {
  using namespace runtime;
  const ArrayBlocks selection{array, blocks};
  if (is_left_to_guards(array)) {
    if (!move_on_device(selection, /*writes=*/false,
                        [&](const auto &there) { there.download(packed); }))
      pack_on_host(selection, packed);
    return;
  }
  const auto held = residency().lock();
  const TrackedArray *tracked = residency().array_around(bytes_of(array));
  if (tracked == nullptr)
    selection.for_each_row(
        [](ByteRange row, std::size_t) { residency().refresh_host(row); });
  else if (tracked->has_copy() &&
           selection.may_overlap(tracked->stale_on(Side::host)))
    return gather_from_device(selection, *tracked, packed);
  pack_on_host(selection, packed);
} catch (const runtime::OffloadFailure &failure) {
  runtime::fail_to_move_halo(failure);
}

void scatter_blocks(const BlockedArray &array,
                    const std::vector<StridedBlock> &blocks,
                    const std::byte *packed) try {
  using namespace runtime;
  const ArrayBlocks selection{array, blocks};
  if (is_left_to_guards(array)) {
    if (!move_on_device(selection, /*writes=*/true,
                        [&](const auto &there) { there.upload(packed); }))
      unpack_on_host(selection, packed);
    return;
  }
  const auto held = residency().lock();
  unpack_on_host(selection, packed);
  if (TrackedArray *tracked = residency().array_around(bytes_of(array)))
    return scatter_tracked(selection, *tracked, packed);
  selection.for_each_row(
      [](ByteRange row, std::size_t) { residency().host_changed(row); });
} catch (const runtime::OffloadFailure &failure) {
  runtime::fail_to_move_halo(failure);
}

} // namespace APOLLO_INTERFACE
} // namespace apollo::detail
