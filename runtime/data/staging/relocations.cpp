#include "data/staging/relocations.hpp"

#include "support/messages.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

namespace apollo::runtime {
namespace {

constexpr std::size_t pointer_size = sizeof(void *);

[[noreturn]] void fail_with_pointers_changed(const std::exception &error) {
  fail(std::string("pointers in the device's data are lost: ") + error.what());
}

} // namespace

void Relocation::set(char *copy) {
  std::memcpy(&old_value, copy, pointer_size);
  std::memcpy(copy, &value, pointer_size);
}

void Relocation::put_back(char *copy) const {
  if (std::memcmp(copy, &value, pointer_size) == 0)
    std::memcpy(copy, &old_value, pointer_size);
}

Relocations::Relocations(const Layout &layout, const Staging &staging,
                         const void *body, std::vector<char> &closure) {
  const ByteRange in_closure = ByteRange::at(body, closure.size());
  std::vector<Relocation> all;
  for (const auto &[address, array] : layout.slots) {
    const ByteRange bytes{address, address + pointer_size};
    const std::uintptr_t value = staging.sections()[array].device_origin;
    if (value == layout.origins[array])
      continue;
    if (in_closure.contains(bytes))
      std::memcpy(&closure[address - in_closure.begin], &value, pointer_size);
    if (const StagedBlock *block = staging.block_around(bytes))
      all.push_back({block, bytes, value});
  }

  sort_by_address(all);
  all.erase(std::unique(all.begin(), all.end(),
                        [](const auto &a, const auto &b) {
                          return a.bytes == b.bytes;
                        }),
            all.end());
  for (const Relocation &one : all)
    (one.block->is_persistent(one.bytes) ? persistent : staged).push_back(one);
}

template <class Edit> void RelocatedOnDevice::edit_slots(Edit edit) {
  std::vector<ByteRange> runs;
  std::vector<std::size_t> offsets;
  std::size_t size = 0;
  const StagedBlock *block = nullptr;
  for (const Relocation &pointer : pointers) {
    const ByteRange slot = pointer.on_device();
    if (std::exchange(block, pointer.block) != pointer.block ||
        slot.begin - runs.back().end > widest_gap)
      runs.push_back({slot.begin, slot.begin});
    size += slot.end - std::exchange(runs.back().end, slot.end);
    offsets.push_back(size - pointer_size);
  }

  std::vector<char> copy(size);
  Copies downloads;
  Copies uploads;
  char *next = copy.data();
  for (const ByteRange run : runs) {
    downloads.push_back(Copy::download(next, run.begin, run.size()));
    uploads.push_back(Copy::upload(run.begin, next, run.size()));
    next += run.size();
  }
  device.transfer(downloads);
  for (std::size_t i = 0; i < pointers.size(); ++i)
    (pointers[i].*edit)(&copy[offsets[i]]);
  try {
    device.transfer(uploads);
  } catch (const OffloadFailure &failure) {
    fail_with_pointers_changed(failure);
  }
}

RelocatedOnDevice::RelocatedOnDevice(const Device &device,
                                     std::vector<Relocation> pointers)
    : device(device), pointers(std::move(pointers)) {
  edit_slots(&Relocation::set);
}

RelocatedOnDevice::~RelocatedOnDevice() {
  try {
    edit_slots(&Relocation::put_back);
  } catch (const std::exception &error) {
    fail_with_pointers_changed(error);
  }
}

} // namespace apollo::runtime
