#include "module.hpp"

#include "machine.hpp"
#include "memory.hpp"

#include <dlfcn.h>
#include <link.h>
#include <sys/mman.h>

#include <filesystem>
#include <fstream>

namespace emulated_gpu {
namespace {

std::string file_around(const void *address) {
  Dl_info info;
  void *object = nullptr;
  if (dladdr1(address, &info, &object, RTLD_DL_LINKMAP) == 0)
    fail("an image lies in no program or library");
  const char *name = static_cast<link_map *>(object)->l_name;
  return std::filesystem::canonical(*name != '\0' ? name : "/proc/self/exe");
}

/// The loader would open the same file only once.
std::string private_copy_of(const std::string &path) {
  const std::ifstream original(path);
  if (!original)
    fail(path + " is missing; make it with retarget.py");
  std::string copy = "/proc/self/fd/" + std::to_string(memfd_create("gpu", 0));
  std::ofstream(copy) << original.rdbuf();
  return copy;
}

} // namespace

int architecture_of(const void *image) {
  return static_cast<int>(static_cast<const Elf64_Ehdr *>(image)->e_flags &
                          0xFFU);
}

void *load_module(const void *image, int gpu) {
  // The module calls this library, which the program may have opened privately.
  dlopen("libcuda.so.1", RTLD_NOW | RTLD_NOLOAD | RTLD_GLOBAL);
  const std::string code = file_around(image) + ".emulated.so";
  void *module = dlopen(private_copy_of(code).c_str(), RTLD_NOW);
  if (module == nullptr)
    fail(code + ": " + dlerror());
  link_map *object = nullptr;
  dlinfo(module, RTLD_DI_LINKMAP, static_cast<void *>(&object));
  dl_find_object found{};
  _dl_find_object(object->l_ld, &found);
  const auto begin = reinterpret_cast<std::uintptr_t>(found.dlfo_map_start);
  add_region({begin,
              reinterpret_cast<std::uintptr_t>(found.dlfo_map_end) - begin,
              Space::module, gpu});
  return module;
}

std::size_t size_of_symbol(void *address) {
  Dl_info info;
  void *symbol = nullptr;
  dladdr1(address, &info, &symbol, RTLD_DL_SYMENT);
  return static_cast<const Elf64_Sym *>(symbol)->st_size;
}

} // namespace emulated_gpu
