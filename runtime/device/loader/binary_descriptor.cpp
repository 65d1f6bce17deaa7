#include "device/loader/binary_descriptor.hpp"

#include "device/loader/device_image.hpp"
#include "support/immortal.hpp"

#include <dlfcn.h>
#include <unistd.h>

#include <algorithm>
#include <list>
#include <set>

namespace apollo::runtime {
namespace {

using Images = std::vector<DeviceImage>;

/// An image that fits no device would be given another binary's in its place.
Images images_to_load(const BinaryDescriptor &binary) {
  // The second is the device of Windows' Linux subsystem.
  const auto may_have_amd_gpu = [] {
    return access("/dev/kfd", F_OK) == 0 || access("/dev/dxg", F_OK) == 0;
  };
  Images images;
  for (std::int32_t i = 0; i < binary.image_count; ++i)
    if (DeviceImage image(binary.images[i].bytes);
        !image.is_for_amd_gpu() || may_have_amd_gpu())
      images.push_back(std::move(image));
  return images;
}

template <class Entry>
std::size_t count_definitions(const Images &images, const Entry &entry) {
  return std::count_if(
      images.begin(), images.end(),
      [&](const DeviceImage &image) { return image.defines(entry.name); });
}

/// Files that the plugin did not compile get a host image for each -march.
/// Those can all be loaded as binaries of their own, unless that would give a
/// variable two copies, or leave a GPU with no image of one.
template <class Entry>
std::vector<Images> group(Images images, const std::vector<Entry> &entries) {
  const auto is_for_cpu = [](const DeviceImage &image) {
    return image.is_for_cpu();
  };
  std::vector<Images> groups;
  if (std::all_of(images.begin(), images.end(), is_for_cpu) &&
      std::none_of(entries.begin(), entries.end(), [&](const Entry &entry) {
        return entry.size != 0 && count_definitions(images, entry) > 1;
      })) {
    for (DeviceImage &image : images)
      groups.emplace_back().push_back(std::move(image));
    return groups;
  }
  // libomptarget would take the last, which is that of the plugin's files.
  while (std::count_if(images.begin(), images.end(), is_for_cpu) > 1)
    images.erase(std::find_if(images.begin(), images.end(), is_for_cpu));
  groups.push_back(std::move(images));
  return groups;
}

/// libomptarget keeps pointers into it for good.
template <class Entry> class Part {
public:
  Part(const Images &images, std::vector<Entry> entries)
      : host_table(std::move(entries)) {
    for (const DeviceImage &image : images) {
      std::vector<Entry> &table = image_tables.emplace_back(host_table);
      for (Entry &entry : table)
        if (entry.address != nullptr && !image.defines(entry.name)) {
          entry.address = nullptr;
          entry.size = 0;
        }
      descriptors.push_back(
          {image.bytes, table.data(), table.data() + table.size()});
    }
    binary = {static_cast<std::int32_t>(descriptors.size()), descriptors.data(),
              host_table.data(), host_table.data() + host_table.size()};
  }

  BinaryDescriptor binary{};

private:
  std::vector<Entry> host_table;
  std::list<std::vector<Entry>> image_tables;
  std::vector<ImageDescriptor> descriptors;
};

template <class Entry>
std::vector<const BinaryDescriptor *> parts_of(const BinaryDescriptor &binary) {
  const std::vector<Entry> entries(
      static_cast<const Entry *>(binary.entries_begin),
      static_cast<const Entry *>(binary.entries_end));
  Images images = images_to_load(binary);
  if (std::all_of(entries.begin(), entries.end(),
                  [&](const Entry &entry) {
                    return entry.address == nullptr ||
                           count_definitions(images, entry) == images.size();
                  }) &&
      images.size() == static_cast<std::size_t>(binary.image_count))
    return {&binary};

  std::vector<const BinaryDescriptor *> parts;
  std::set<const void *> taken;
  for (const Images &part : group(std::move(images), entries)) {
    std::vector<Entry> own;
    for (const Entry &entry : entries)
      if (entry.address == nullptr || (count_definitions(part, entry) != 0 &&
                                       taken.insert(entry.address).second))
        own.push_back(entry);
    // The loader runs one registration at a time.
    parts.push_back(&immortal<std::list<Part<Entry>>>()
                         .emplace_back(part, std::move(own))
                         .binary);
  }
  return parts;
}

} // namespace

/// A plain entry for `requires` starts with zero too, but goes on with a name.
bool BinaryDescriptor::has_versioned_entries() const {
  if (entries_begin == entries_end)
    return false;
  const auto *first = static_cast<const PlainEntry *>(entries_begin);
  Dl_info holder;
  return first->address == nullptr && dladdr(first->name, &holder) == 0;
}

std::vector<const BinaryDescriptor *>
loadable_parts(const BinaryDescriptor &binary) {
  return binary.has_versioned_entries() ? parts_of<VersionedEntry>(binary)
                                        : parts_of<PlainEntry>(binary);
}

} // namespace apollo::runtime
