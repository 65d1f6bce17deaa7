// What can be known of a library without loading it.
#include "store/files.hpp"
#include "store/fingerprint.hpp"
#include "store/json.hpp"
#include "store/model.hpp"
#include "store/model_library.hpp"

#include <algorithm>
#include <cstring>

#include <elf.h>

// The linker's name for the header of the program or library that holds this.
// NOLINTNEXTLINE(bugprone-reserved-identifier,readability-identifier-naming)
extern "C" __attribute__((visibility("hidden"))) const Elf64_Ehdr __ehdr_start;

namespace apollo::runtime {
namespace {

// A checksum and then this mark may follow the ELF data. Loaders ignore both.
constexpr std::string_view trailer_mark = "apollo-fnv1a";
constexpr std::size_t trailer_bytes =
    sizeof(std::uint64_t) + trailer_mark.size();

std::string trailer_for(std::string_view library) {
  const std::uint64_t hash = fnv1a(library);
  std::string trailer;
  for (unsigned shift = 0; shift < 64; shift += 8)
    trailer += static_cast<char>(hash >> shift);
  return trailer.append(trailer_mark);
}

std::string_view without_trailer(const std::string &path,
                                 std::string_view image) {
  if (image.size() < trailer_bytes ||
      image.substr(image.size() - trailer_mark.size()) != trailer_mark)
    return image;
  const std::string_view library =
      image.substr(0, image.size() - trailer_bytes);
  if (image.substr(library.size()) != trailer_for(library))
    throw StoreError(path, "the library is damaged: its checksum is wrong");
  return library;
}

class ElfChecker {
public:
  ElfChecker(const std::string &path, std::string_view image)
      : path(path), image(image), header(entry<Elf64_Ehdr>(0, 0)) {}

  void check() {
    check_header();
    for (unsigned index = 0; index < header.e_phnum; ++index) {
      const auto segment = entry<Elf64_Phdr>(header.e_phoff, index);
      bytes(segment.p_offset, segment.p_filesz);
    }
    std::string found;
    for (unsigned index = 0; index < header.e_shnum; ++index) {
      const auto section = entry<Elf64_Shdr>(header.e_shoff, index);
      if (section.sh_type != SHT_NOBITS)
        bytes(section.sh_offset, section.sh_size);
      if (section.sh_type == SHT_DYNSYM && found.empty())
        found = find_format(section);
    }
    if (found.empty())
      reject("this library is not an Apollo model");
    if (found != model_format.text())
      reject(model_format.describe_mismatch(found));
    if (used != image.size())
      reject("the library is damaged: it ends in stray bytes");
  }

private:
  [[noreturn]] void reject(const std::string &cause) const {
    throw StoreError(path, cause);
  }

  std::string_view bytes(std::uint64_t offset, std::uint64_t count) {
    if (offset > image.size() || count > image.size() - offset)
      reject("the library is cut short or damaged");
    used = std::max(used, offset + count);
    return image.substr(offset, count);
  }

  template <class Entry> Entry entry(std::uint64_t table, std::uint64_t index) {
    const std::string_view entries = bytes(table, (index + 1) * sizeof(Entry));
    Entry result;
    std::memcpy(&result, &entries[index * sizeof(Entry)], sizeof result);
    return result;
  }

  void check_header() const {
    if (header.e_ident[EI_CLASS] != __ehdr_start.e_ident[EI_CLASS] ||
        header.e_ident[EI_DATA] != __ehdr_start.e_ident[EI_DATA] ||
        header.e_machine != __ehdr_start.e_machine)
      reject("the library was compiled for another kind of processor");
    if (header.e_type != ET_DYN)
      reject("it is not a shared library; compile it with -shared -fPIC");
    if (header.e_phentsize != sizeof(Elf64_Phdr) ||
        header.e_shentsize != sizeof(Elf64_Shdr))
      reject("the library's header is damaged");
  }

  /// `apollo-model-N` if the library defines `apollo_model_N`.
  std::string find_format(const Elf64_Shdr &symbols) {
    constexpr std::string_view prefix = "apollo_model_";
    const auto strings = entry<Elf64_Shdr>(header.e_shoff, symbols.sh_link);
    const std::string_view names = bytes(strings.sh_offset, strings.sh_size);
    for (std::uint64_t index = 0; index < symbols.sh_size / sizeof(Elf64_Sym);
         ++index) {
      const auto symbol = entry<Elf64_Sym>(symbols.sh_offset, index);
      if (symbol.st_name >= names.size() || symbol.st_shndx == SHN_UNDEF ||
          ELF64_ST_TYPE(symbol.st_info) != STT_OBJECT)
        continue;
      std::string_view name = names.substr(symbol.st_name, 64);
      name = name.substr(0, name.find('\0'));
      if (starts_with(name, prefix))
        return std::string(model_format.name)
            .append("-")
            .append(name.substr(prefix.size()));
    }
    return {};
  }

  const std::string &path;
  std::string_view image;
  std::uint64_t used = 0;
  Elf64_Ehdr header;
};

} // namespace

bool is_elf(std::string_view image) { return starts_with(image, ELFMAG); }

void check_model_image(const std::string &path, std::string_view image) {
  if (!is_elf(image))
    throw StoreError(path, "it is not a shared library, or is damaged");
  ElfChecker(path, without_trailer(path, image)).check();
}

void install_model_library(const std::string &compiled,
                           const std::string &path) {
  const std::string image =
      read_file(compiled, most_json_bytes - trailer_bytes);
  check_model_image(compiled, image);
  const std::string_view library = without_trailer(compiled, image);
  replace_file(path, std::string(library) + trailer_for(library));
}

} // namespace apollo::runtime
