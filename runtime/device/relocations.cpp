#include "device/relocations.hpp"

#include "support/messages.hpp"

#include <algorithm>
#include <cstring>

namespace apollo::runtime {
namespace {

constexpr std::size_t pointer_size = sizeof(void *);
/// Slots that are closer than this share a transfer.
constexpr std::size_t widest_gap = 1024;

} // namespace

template <class Edit> void Relocations::edit_slots(Edit edit) {
  std::vector<char> copy;
  for (auto first = changes.begin(), last = first; first != changes.end();
       first = ++last) {
    while (last + 1 != changes.end() && last[1].block == first->block &&
           last[1].slot - last->slot <= widest_gap)
      ++last;
    copy.resize(last->slot + pointer_size - first->slot);
    device.download(copy.data(), first->slot, copy.size());
    std::for_each(first, last + 1, [&](Change &change) {
      char *slot = &copy[change.slot - first->slot];
      const std::uintptr_t value =
          edit(change, detail::load_at<std::uintptr_t>(slot, 0));
      std::memcpy(slot, &value, pointer_size);
    });
    device.upload(first->slot, copy.data(), copy.size());
  }
}

Relocations::Relocations(const Device &device, const Layout &layout,
                         const Staging &staging, const void *body,
                         std::vector<char> &closure)
    : device(device) {
  const ByteRange in_closure = ByteRange::at(body, closure.size());
  for (const auto &[address, array] : layout.slots) {
    const ByteRange bytes{address, address + pointer_size};
    const std::uintptr_t value = staging.sections()[array].device_origin;
    if (value == layout.origins[array])
      continue;
    if (in_closure.contains(bytes))
      std::memcpy(&closure[address - in_closure.begin], &value, pointer_size);
    if (const Block *block = staging.block_around(bytes))
      changes.push_back({block->device_address(address), value, 0, block});
  }

  std::sort(changes.begin(), changes.end(),
            [](const Change &a, const Change &b) { return a.slot < b.slot; });
  changes.erase(std::unique(changes.begin(), changes.end(),
                            [](const Change &a, const Change &b) {
                              return a.slot == b.slot;
                            }),
                changes.end());
  edit_slots([](Change &change, std::uintptr_t now) {
    change.old_value = now;
    return change.value;
  });
}

Relocations::~Relocations() {
  try {
    edit_slots([](const Change &change, std::uintptr_t now) {
      return now == change.value ? change.old_value : now;
    });
  } catch (const std::exception &error) {
    fail(std::string("the results of a kernel are lost: ") + error.what());
  }
}

} // namespace apollo::runtime
