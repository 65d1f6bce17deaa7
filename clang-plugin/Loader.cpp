// What -fplugin=apollo opens. In a Clang of another version the plugin would
// fail on a missing symbol before any of its code ran, or would crash later.
// This file needs nothing of Clang's, so it can always say what is wrong.
#include <dlfcn.h>

#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <string>

namespace clang {
/// Every version has it. Null in a program that is not Clang, or in one that
/// was built on another C++ library.
[[gnu::weak]] std::string getClangFullVersion();
} // namespace clang

namespace apollo {
namespace {

[[noreturn]] void stop(const std::string &Problem, const std::string &Fix) {
  std::fprintf(stderr, "error: %s\nnote: %s\n", Problem.c_str(), Fix.c_str());
  std::_Exit(EXIT_FAILURE);
}

[[noreturn]] void refuseCompiler(const std::string &Compiler) {
  stop("Apollo's plugin was built for Clang " APOLLO_CLANG_SERIES
       ", but was loaded by " +
           Compiler,
       "compile with apollo-c++ or " APOLLO_CLANG
       ", or build Apollo for another LLVM with -DAPOLLO_LLVM_MAJOR");
}

/// This file may have been reached through a link, and its tree moved.
std::filesystem::path pathOfPlugin() {
  Dl_info Self{};
  dladdr(reinterpret_cast<void *>(&pathOfPlugin), &Self);
  std::error_code Ignored; // Opening the result will fail, and say so.
  return std::filesystem::canonical(Self.dli_fname, Ignored).parent_path() /
         APOLLO_PLUGIN_FILE;
}

[[gnu::constructor]] void loadPlugin() {
  if (&clang::getClangFullVersion == nullptr)
    refuseCompiler("a program that is not Clang, or is built on another C++ "
                   "library");
  // LLVM keeps its binary interface from one patch release to the next.
  const std::string Compiler = clang::getClangFullVersion();
  if (Compiler.find("clang version " APOLLO_CLANG_SERIES ".") ==
      std::string::npos)
    refuseCompiler(Compiler);

  const std::filesystem::path Plugin = pathOfPlugin();
  if (dlopen(Plugin.c_str(), RTLD_NOW) != nullptr)
    return;
  const std::string Reason = dlerror();
  if (std::error_code Ignored; !std::filesystem::exists(Plugin, Ignored))
    stop("Apollo's plugin is incomplete: " + Reason,
         "keep 'apollo' and '" APOLLO_PLUGIN_FILE
         "' in one folder; elsewhere use a symbolic link, not a copy");
  refuseCompiler("another build of it, " + Compiler + ": " + Reason);
}

} // namespace
} // namespace apollo
