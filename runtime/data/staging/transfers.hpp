// The copies of one launch. Sections go through a buffer on the host where that
// is needed or faster, and else straight from or to the application's memory.
#pragma once

#include "data/staging/atomic_bytes.hpp"
#include "data/staging/relocations.hpp"
#include "data/staging/staging.hpp"
#include "data/staging/transfer_buffer.hpp"

#include <memory>
#include <vector>

namespace apollo::runtime {

class Transfers {
public:
  /// `pointers` are set in what is sent, and put back in what returns. The
  /// caller holds the device's lock.
  Transfers(const Device &device, const Staging &staging,
            std::vector<Relocation> pointers);

  Copies before_kernel;
  /// They change no input of the kernel, so if it fails the host can run it.
  Copies with_kernel;

  /// Once the kernel has succeeded, puts what it wrote where the current copy
  /// lives.
  void finish(const std::vector<AtomicBytes> &atomics);

private:
  /// Host addresses.
  struct Section {
    const StagedBlock *block;
    ByteRange bytes;
  };

  void route_uploads(const StagedBlock &block, std::size_t &budget);
  void route_downloads(const StagedBlock &block, std::size_t &budget);
  bool is_packed_whole(ByteRange bytes, std::size_t &budget) const;
  void pack();
  void unpack(const std::vector<AtomicBytes> &atomics) const;
  void merge(const AtomicBytes &atomics) const;

  Device device;
  std::vector<Relocation> pointers;
  ByteRanges pointer_slots;
  std::vector<Section> sent;
  std::vector<Section> fetched;
  TransferBuffer uploads;
  TransferBuffer downloads;
  /// Left uninitialised, so that it costs nothing until it is used.
  std::unique_ptr<char[]> pageable;
  Copies after_kernel;
};

} // namespace apollo::runtime
