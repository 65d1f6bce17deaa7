#include "device/loader/loaded_objects.hpp"

#include <dlfcn.h>

namespace apollo::runtime {

const link_map *object_around(const void *address) {
  Dl_info info;
  void *object = nullptr;
  dladdr1(address, &info, &object, RTLD_DL_LINKMAP);
  return static_cast<const link_map *>(object);
}

bool names_symbol(const link_map &object, std::string_view part) {
  ByteRange names;
  for (const ElfW(Dyn) *entry = object.l_ld; entry->d_tag != DT_NULL; ++entry) {
    if (entry->d_tag == DT_STRTAB)
      names.begin = entry->d_un.d_ptr;
    else if (entry->d_tag == DT_STRSZ)
      names.end = entry->d_un.d_val;
  }
  // The loader does not relocate a section that is read-only.
  if (names.begin < object.l_addr)
    names.begin += object.l_addr;
  return std::string_view(to_pointer(names.begin), names.end).find(part) !=
         std::string_view::npos;
}

std::vector<ByteRange> constant_segments_of(const link_map &object) {
  struct Search {
    ElfW(Addr) base;
    std::vector<ByteRange> found;
  } search{object.l_addr, {}};
  dl_iterate_phdr(
      [](dl_phdr_info *info, std::size_t /*size*/, void *state) {
        auto &[base, found] = *static_cast<Search *>(state);
        if (info->dlpi_addr != base)
          return 0;
        for (const ElfW(Phdr) *part = info->dlpi_phdr;
             part != info->dlpi_phdr + info->dlpi_phnum; ++part)
          if (part->p_type == PT_LOAD &&
              (part->p_flags & (PF_R | PF_W)) == PF_R)
            found.push_back(ByteRange::at(to_pointer(base + part->p_vaddr),
                                          part->p_filesz));
        return 1;
      },
      &search);
  return search.found;
}

void keep_loaded(const link_map &object) {
  // The program itself has no name.
  if (*object.l_name != '\0')
    dlopen(object.l_name, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE);
}

std::vector<std::string> paths_of_loaded_objects() {
  std::vector<std::string> paths;
  dl_iterate_phdr(
      [](dl_phdr_info *info, std::size_t /*size*/, void *all) {
        static_cast<decltype(paths) *>(all)->emplace_back(info->dlpi_name);
        return 0;
      },
      &paths);
  return paths;
}

unsigned long long count_loads() {
  unsigned long long loads = 0;
  dl_iterate_phdr(
      [](dl_phdr_info *info, std::size_t /*size*/, void *count) {
        *static_cast<unsigned long long *>(count) = info->dlpi_adds;
        return 1;
      },
      &loads);
  return loads;
}

} // namespace apollo::runtime
