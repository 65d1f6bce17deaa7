#include "device/loader/loaded_objects.hpp"

#include "support/deferred_signals.hpp"
#include "support/program_headers.hpp"

#include <dlfcn.h>

#include <filesystem>

namespace apollo::runtime {

const link_map *object_around(const void *address) {
  const DeferredSignals deferred;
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
  std::vector<ByteRange> found;
  find_loaded_object([&](const dl_phdr_info &file) {
    if (file.dlpi_addr != object.l_addr)
      return false;
    for (unsigned i = 0; i < file.dlpi_phnum; ++i)
      if (const auto &segment = file.dlpi_phdr[i];
          segment.p_type == PT_LOAD &&
          (segment.p_flags & (PF_R | PF_W)) == PF_R)
        found.push_back(ByteRange::at(
            to_pointer(object.l_addr + segment.p_vaddr), segment.p_filesz));
    return true;
  });
  return found;
}

void keep_loaded(const link_map &object) {
  // The program itself has no name.
  if (*object.l_name != '\0')
    dlopen(object.l_name, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE);
}

std::vector<std::string> paths_of_loaded_objects() {
  std::vector<std::string> paths;
  find_loaded_object([&](const dl_phdr_info &file) {
    paths.emplace_back(file.dlpi_name);
    return false;
  });
  return paths;
}

unsigned long long count_loads() {
  unsigned long long loads = 0;
  find_loaded_object([&](const dl_phdr_info &file) {
    loads = file.dlpi_adds;
    return true;
  });
  return loads;
}

std::string path_beside_runtime(const char *name) {
  Dl_info own{};
  dladdr(reinterpret_cast<const void *>(&path_beside_runtime), &own);
  std::error_code error;
  return std::filesystem::canonical(own.dli_fname, error).parent_path() / name;
}

void *global_symbol(const char *name) {
  const DeferredSignals deferred;
  return dlsym(dlopen(nullptr, RTLD_LAZY), name);
}

} // namespace apollo::runtime
