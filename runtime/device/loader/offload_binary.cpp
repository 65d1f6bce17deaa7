#include "device/loader/offload_binary.hpp"

#include "support/containers.hpp"
#include "support/locked.hpp"

#include <apollo/detail/interface.hpp>

#include <charconv>
#include <cstring>
#include <list>
#include <set>
#include <string_view>

namespace apollo::runtime {
namespace {

void add_refusals(ByteRange bytes, std::set<std::uint64_t> &kernels) {
  constexpr std::string_view mark = detail::refusal_mark;
  const char *at = to_pointer(bytes.begin);
  const char *const end = to_pointer(bytes.end);
  while (const void *found = memmem(at, end - at, mark.data(), mark.size())) {
    std::uint64_t kernel = 0;
    at = std::from_chars(static_cast<const char *>(found) + mark.size(), end,
                         kernel)
             .ptr;
    kernels.insert(kernel);
  }
}

struct KnownBinaries {
  std::list<OffloadBinary> all;
  std::map<const link_map *, std::set<std::uint64_t>> refusals;
};

} // namespace

OffloadBinary::OffloadBinary(const link_map &object,
                             const BinaryDescriptor &part)
    : object(object) {
  for (std::int32_t i = 0; i < part.image_count; ++i)
    images.push_back(part.images[i].bytes);
  if (part.has_versioned_entries())
    read_entries<VersionedEntry>(part);
  else
    read_entries<PlainEntry>(part);
}

template <class Entry>
void OffloadBinary::read_entries(const BinaryDescriptor &part) {
  // Only the pointer through which device code finds a variable, if mapped.
  constexpr int link = 1;
  const auto *const first = static_cast<const Entry *>(part.entries_begin);
  for (const Entry *entry = first; entry != part.entries_end; ++entry) {
    if (entry->address == nullptr || entry->flags == link)
      continue;
    if (entry->size != 0) {
      variables.push_back(ByteRange::at(entry->address, entry->size));
      continue;
    }
    has_own_kernels |=
        std::strstr(entry->name, "__ZN6apollo6detail") == nullptr;
    std::vector<bool> &is_in_image = kernels[entry->address];
    is_in_image.resize(images.size());
    for (std::size_t i = 0; i < images.size(); ++i)
      is_in_image[i] = static_cast<const Entry *>(
                           part.images[i].entries_begin)[entry - first]
                           .address != nullptr;
  }
}

bool OffloadBinary::has_own_offloading() const {
  return has_own_kernels || !variables.empty() ||
         names_symbol(object, "__tgt_target_data_") ||
         names_symbol(object, "omp_target_");
}

bool OffloadBinary::uses_interop() const {
  return names_symbol(object, "__tgt_interop_init");
}

std::vector<const OffloadBinary *> binaries_with_kernel(const void *region) {
  const Locked<KnownBinaries> known;
  std::vector<const OffloadBinary *> found;
  for (const OffloadBinary &binary : known->all)
    if (binary.lists_kernel(region))
      found.push_back(&binary);
  return found;
}

const OffloadBinary &add_offload_binary(const void *descriptor,
                                        const BinaryDescriptor &part) {
  const link_map *object = object_around(descriptor);
  // libomptarget keeps pointers into a library after its dlclose. It reads them
  // when the next is opened, and loses the kernels of one at the same address.
  keep_loaded(*object);
  OffloadBinary binary(*object, part);
  return Locked<KnownBinaries>()->all.emplace_back(std::move(binary));
}

bool has_offload_binary(const void *code) {
  const link_map *object = object_around(code);
  const Locked<KnownBinaries> known;
  return any_of(known->all,
                [&](const auto &one) { return &one.object == object; });
}

bool is_refused_by_device_pass(const void *code, std::uint64_t kernel) {
  const link_map *object = object_around(code);
  if (object == nullptr)
    return false;
  // The order of linking can hide the registration that tells the images.
  std::vector<ByteRange> places = constant_segments_of(*object);
  const Locked<KnownBinaries> known;
  const auto [refusals, is_new] = known->refusals.try_emplace(object);
  if (is_new) {
    std::vector<ByteRange> images;
    for (const OffloadBinary &binary : known->all)
      if (&binary.object == object)
        append(images, binary.images);
    for (const ByteRange bytes : images.empty() ? places : images)
      add_refusals(bytes, refusals->second);
  }
  return refusals->second.count(kernel) != 0;
}

} // namespace apollo::runtime
