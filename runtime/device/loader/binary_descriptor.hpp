// The argument of __tgt_register_lib. The layouts are those of LLVM 19 and 22.
#pragma once

#include "footprint/byte_ranges.hpp"

#include <cstdint>
#include <vector>

namespace apollo::runtime {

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
  bool has_versioned_entries() const;

  std::int32_t image_count;
  const ImageDescriptor *images;
  const void *entries_begin;
  const void *entries_end;
};

/// What to register in place of `binary`, which is usually `binary` itself.
/// libomptarget loads one image for a device, and expects it to define every
/// entry. That is false if the files were built for different targets. In the
/// results, an entry that an image lacks has no address in that image's table.
std::vector<const BinaryDescriptor *>
loadable_parts(const BinaryDescriptor &binary);

} // namespace apollo::runtime
