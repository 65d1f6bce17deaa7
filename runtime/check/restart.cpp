// The strict device replaces malloc, so it must be there when the program is
// loaded. The program therefore starts again, with the library preloaded.
#include "check/common/errors.hpp"
#include "check/device_check.hpp"
#include "device/loader/loaded_objects.hpp"

#include <apollo/detail/kernel.hpp>

#include <dlfcn.h>
#include <fcntl.h>
#include <gnu/lib-names.h>
#include <link.h>
#include <sys/auxv.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <string>
#include <vector>

namespace apollo::runtime {
namespace {

/// Set only from the restart until the next constructor.
constexpr const char *restart_mark = "_APOLLO_CHECK_RESTARTED";

std::string preloaded_libraries() {
  const char *list = std::getenv("LD_PRELOAD");
  return list != nullptr ? list : "";
}

/// The symbols of a library that dlopen loads, even with RTLD_GLOBAL, are not
/// global until its constructors have run.
bool came_with_the_program() {
  Dl_info exported{};
  return dladdr(&detail::watching, &exported) != 0 &&
         global_symbol(exported.dli_sname) != nullptr;
}

/// The runtime's own malloc passes each call on to the next.
void *effective_malloc() {
  void *first = dlsym(RTLD_DEFAULT, "malloc");
  void *next = dlsym(RTLD_NEXT, "malloc");
  return object_around(first) == object_around(restart_mark) ? next : first;
}

void require_usual_allocator(const void *expected_library) {
  Dl_info expected{};
  dladdr(expected_library, &expected);
  Dl_info owner{};
  void *symbol = nullptr;
  dladdr1(effective_malloc(), &owner, &symbol, RTLD_DL_SYMENT);
  // A program that is not position-independent may hold only a stub.
  const bool is_stub = symbol != nullptr &&
                       static_cast<ElfW(Sym) *>(symbol)->st_shndx == SHN_UNDEF;
  if (!is_stub && owner.dli_fbase != expected.dli_fbase)
    refuse_to_check(std::string(owner.dli_fname) +
                    " replaces malloc, as the strict device must; build and "
                    "run it with no such allocator or sanitizer");
}

/// Unlike argv, it has the arguments of a loader that was run by name.
std::vector<std::string> command_line() {
  std::ifstream file("/proc/self/cmdline");
  std::vector<std::string> words;
  for (std::string word; std::getline(file, word, '\0');)
    words.push_back(word);
  return words;
}

/// LD_PRELOAD has no way to quote its separators.
std::string name_for_preloading(const std::string &path) {
  const int file = open(path.c_str(), O_RDONLY);
  if (file < 0)
    refuse_to_check(path + ": " + std::strerror(errno));
  if (path.find_first_of(" :$") != std::string::npos)
    return "/proc/" + std::to_string(getpid()) + "/fd/" + std::to_string(file);
  close(file);
  return path;
}

[[noreturn]] void restart_with(const std::string &library) {
  std::error_code error;
  const std::string program =
      std::filesystem::read_symlink("/proc/self/exe", error);
  std::vector<std::string> words = command_line();
  if (error || words.empty())
    refuse_to_check("it cannot be restarted without /proc");
  std::vector<char *> arguments(words.size() + 1);
  for (std::size_t i = 0; i < words.size(); ++i)
    arguments[i] = words[i].data();

  std::string list = name_for_preloading(library);
  if (std::getenv("LD_PRELOAD") != nullptr)
    list += ":" + preloaded_libraries();
  setenv("LD_PRELOAD", list.c_str(), 1);
  setenv(restart_mark, "1", 1);
  execv(program.c_str(), arguments.data());
  refuse_to_check("cannot restart " + program + ": " + std::strerror(errno));
}

/// So that child processes do not inherit the library.
void restore_environment() {
  unsetenv(restart_mark);
  const std::string list = preloaded_libraries();
  if (const std::size_t colon = list.find(':'); colon != std::string::npos)
    setenv("LD_PRELOAD", list.c_str() + colon + 1, 1);
  else
    unsetenv("LD_PRELOAD");
}

} // namespace

strict::Attach &load_strict_device() {
  if (getauxval(AT_SECURE) != 0)
    refuse_to_check("it runs with raised privileges, and so may preload no "
                    "library");
  if (preloaded_libraries().find("vgpreload") != std::string::npos)
    refuse_to_check("it runs under Valgrind");
  const bool has_restarted = std::getenv(restart_mark) != nullptr;
  if (has_restarted)
    restore_environment();
  if (void *attach = dlsym(RTLD_DEFAULT, strict::attach_symbol)) {
    require_usual_allocator(attach);
    return *reinterpret_cast<strict::Attach *>(attach);
  }

  const std::string library = path_beside_runtime(strict::library_name);
  if (has_restarted)
    refuse_to_check(library + " did not load, or is of another version");
  require_usual_allocator(dlsym(dlopen(LIBC_SO, RTLD_LAZY), "malloc"));
  if (!came_with_the_program())
    refuse_to_check("it loaded Apollo with dlopen, too late for a restart; run "
                    "it with LD_PRELOAD=" +
                    library);
  restart_with(library);
}

} // namespace apollo::runtime
