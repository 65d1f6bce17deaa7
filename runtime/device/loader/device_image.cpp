#include "device/loader/device_image.hpp"

#include <cstring>

namespace apollo::runtime {
namespace {

/// An element of the table at `offset`. Zeros if it lies outside the image.
template <class T>
T element_of(ByteRange image, std::size_t offset, std::size_t index = 0) {
  T element{};
  offset += index * sizeof(T);
  if (offset <= image.size() && sizeof(T) <= image.size() - offset)
    std::memcpy(&element, to_pointer(image.begin + offset), sizeof(T));
  return element;
}

/// Zeros, and so EM_NONE, if the image is no ELF file.
Elf64_Ehdr header_of(ByteRange image) {
  const auto file = element_of<Elf64_Ehdr>(image, 0);
  return std::memcmp(file.e_ident, ELFMAG, SELFMAG) == 0 ? file : Elf64_Ehdr{};
}

} // namespace

std::optional<int> cuda_architecture_of(ByteRange image) {
  const Elf64_Ehdr file = header_of(image);
  if (file.e_machine != EM_CUDA)
    return std::nullopt;
  return file.e_flags & 0xFFU;
}

DeviceImage::DeviceImage(ByteRange bytes) : bytes(bytes) {
  const Elf64_Ehdr file = header_of(bytes);
  machine = file.e_machine;
  if (machine == EM_NONE)
    return;
  // The loader, which opens the host device's image, sees no other symbols.
  const Elf64_Word wanted = machine == EM_CUDA ? SHT_SYMTAB : SHT_DYNSYM;
  const auto section = [&](std::size_t index) {
    return element_of<Elf64_Shdr>(bytes, file.e_shoff, index);
  };
  // A count that is too large for the header is kept in the first section.
  const std::size_t count =
      file.e_shnum != 0 ? file.e_shnum : section(0).sh_size;
  for (std::size_t i = 0; i < count; ++i) {
    const Elf64_Shdr table = section(i);
    if (table.sh_type != wanted)
      continue;
    const char *names =
        to_pointer(bytes.begin + section(table.sh_link).sh_offset);
    for (std::size_t j = 0; j < table.sh_size / sizeof(Elf64_Sym); ++j)
      if (const auto symbol = element_of<Elf64_Sym>(bytes, table.sh_offset, j);
          symbol.st_shndx != SHN_UNDEF)
        symbols.insert(names + symbol.st_name);
  }
}

} // namespace apollo::runtime
