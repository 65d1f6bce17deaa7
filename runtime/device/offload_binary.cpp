#include "device/offload_binary.hpp"

#include "device/loaded_objects.hpp"
#include "support/immortal.hpp"

#include <apollo/detail/interface.hpp>

#include <dlfcn.h>
#include <link.h>

#include <algorithm>
#include <charconv>
#include <cstring>
#include <list>
#include <map>
#include <mutex>
#include <set>
#include <string_view>

namespace apollo::runtime {
namespace {

/// As LLVM 19 writes it.
struct PlainEntry {
  void *address;
  const char *name;
  std::size_t size; ///< Zero for a kernel.
  std::int32_t flags;
  std::int32_t data;
};

/// As LLVM 22 writes it.
struct VersionedEntry {
  std::uint64_t zero;
  std::uint16_t version;
  std::uint16_t language;
  std::uint32_t flags;
  void *address;
  const char *name;
  std::uint64_t size;
  std::uint64_t data;
  void *auxiliary;
};

struct ImageDescriptor {
  ByteRange bytes;
  const void *entries_begin;
  const void *entries_end;
};

struct BinaryDescriptor {
  std::int32_t image_count;
  const ImageDescriptor *images;
  const void *entries_begin;
  const void *entries_end;
};

/// A plain entry for `requires` starts with zero too, but goes on with a name.
bool has_versioned_entries(const BinaryDescriptor &binary) {
  if (binary.entries_begin == binary.entries_end)
    return false;
  const auto *first = static_cast<const PlainEntry *>(binary.entries_begin);
  Dl_info holder;
  return first->address == nullptr && dladdr(first->name, &holder) == 0;
}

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
  std::mutex mutex;
  std::list<std::pair<const link_map *, OffloadBinary>> all;
  std::map<const link_map *, std::set<std::uint64_t>> refusals;
};

} // namespace

OffloadBinary::OffloadBinary(const void *descriptor) : descriptor(descriptor) {
  const auto &binary = *static_cast<const BinaryDescriptor *>(descriptor);
  for (std::int32_t i = 0; i < binary.image_count; ++i)
    images.push_back(binary.images[i].bytes);
  if (has_versioned_entries(binary))
    read_entries<VersionedEntry>(binary.entries_begin, binary.entries_end);
  else
    read_entries<PlainEntry>(binary.entries_begin, binary.entries_end);
}

template <class Entry>
void OffloadBinary::read_entries(const void *begin, const void *end) {
  // Only the pointer through which device code finds a variable, if mapped.
  constexpr int link = 1;
  for (const auto *entry = static_cast<const Entry *>(begin); entry != end;
       ++entry) {
    if (entry->address == nullptr || entry->flags == link)
      continue;
    if (entry->size != 0)
      variables.push_back(ByteRange::at(entry->address, entry->size));
    else if (std::strstr(entry->name, "__ZN6apollo6detail") == nullptr)
      has_own_kernels = true;
  }
}

bool OffloadBinary::is_linked_with(const void *code) const {
  return object_around(code) == object_around(descriptor);
}

bool OffloadBinary::has_own_offloading() const {
  const link_map &object = *object_around(descriptor);
  return has_own_kernels || !variables.empty() ||
         names_symbol(object, "__tgt_target_data_") ||
         names_symbol(object, "omp_target_");
}

bool OffloadBinary::uses_interop() const {
  return names_symbol(*object_around(descriptor), "__tgt_interop_init");
}

const OffloadBinary &add_offload_binary(const void *descriptor) {
  const link_map *object = object_around(descriptor);
  // libomptarget keeps pointers into a library after its dlclose. It reads them
  // when the next is opened, and loses the kernels of one at the same address.
  keep_loaded(*object);
  OffloadBinary binary(descriptor);
  auto &known = immortal<KnownBinaries>();
  const std::lock_guard lock(known.mutex);
  return known.all.emplace_back(object, std::move(binary)).second;
}

bool has_offload_binary(const void *code) {
  const link_map *object = object_around(code);
  auto &known = immortal<KnownBinaries>();
  const std::lock_guard lock(known.mutex);
  return std::any_of(known.all.begin(), known.all.end(),
                     [&](const auto &entry) { return entry.first == object; });
}

bool is_refused_by_device_pass(const void *code, std::uint64_t kernel) {
  const link_map *object = object_around(code);
  if (object == nullptr)
    return false;
  // The order of linking can hide the registration that tells the images.
  std::vector<ByteRange> places = constant_segments_of(*object);
  auto &known = immortal<KnownBinaries>();
  const std::lock_guard lock(known.mutex);
  const auto [refusals, is_new] = known.refusals.try_emplace(object);
  if (is_new) {
    std::vector<ByteRange> images;
    for (const auto &[holder, binary] : known.all)
      if (holder == object)
        images.insert(images.end(), binary.images.begin(), binary.images.end());
    for (const ByteRange bytes : images.empty() ? places : images)
      add_refusals(bytes, refusals->second);
  }
  return refusals->second.count(kernel) != 0;
}

} // namespace apollo::runtime
