#include "command.hpp"

#include "gpus.hpp"
#include "linking.hpp"

#include <llvm/ADT/STLExtras.h>

#include <stdexcept>

namespace apollo::cxx {
namespace {

namespace fs = std::filesystem;

Arguments offload_flags(const Request &request) {
  // The objects' device code then stays as it is, for the final link.
  if (request.links_partially && !request.has_source)
    return {};
  Arguments flags;
  if (request.offload == "host")
    flags.emplace_back("-fopenmp-targets=" APOLLO_HOST_TRIPLE);
  const std::set<std::string> gpus = choose_gpus(request);
  for (const std::string &gpu : gpus)
    flags.push_back("--offload-arch=" + gpu);
  if (flags.empty() && request.clang_targets.empty())
    return flags;
  // A device may not vectorise an inner loop that the host does.
  flags.emplace_back("-Wno-pass-failed");

  append(flags, {"-isystem", request.prefix / "include/apollo/detail/gpu"});
  append(flags, toolkit_flags(gpus, request));
  return flags;
}

/// The host device's image is a shared library that is linked with all the
/// program's libraries, and a sanitizer's static runtime cannot be in one.
Arguments shared_sanitizer_runtime(const std::string &sanitizers) {
  const std::string name = "libclang_rt.asan-" APOLLO_HOST_PROCESSOR ".so";
  const fs::path asan =
      output_of({APOLLO_CLANG, "-print-file-name=" + name}).text;
  if (!asan.is_absolute())
    return {};
  Arguments flags{"-shared-libsan", "-Xlinker", "-rpath", "-Xlinker",
                  asan.parent_path()};
  // Clang would still add a static part of this one.
  if (sanitizers.find("address") != std::string::npos)
    append(flags, {"-fno-sanitize-link-runtime", "-Xlinker", asan});
  return flags;
}

/// As -isystem, the system's own folder would come before the C++ library's,
/// whose #include_next would then find nothing.
Arguments header_flags(const fs::path &include) {
  std::error_code ignored;
  const bool is_system_folder =
      fs::equivalent(include, "/usr/include", ignored);
  return {is_system_folder ? "-idirafter" : "-isystem", include};
}

/// Each step of a build uses only some of Apollo's flags.
void append_quietly(Arguments &to, const Arguments &flags) {
  to.emplace_back("--start-no-unused-arguments");
  append(to, flags);
  to.emplace_back("--end-no-unused-arguments");
}

} // namespace

Arguments clang_command(const Request &request) {
  const std::string lib = request.prefix / "lib";
  const Arguments offloading = offload_flags(request);
  if (!offloading.empty() && request.preprocessed)
    throw std::runtime_error(
        "Clang builds no device code from the preprocessed '" +
        *request.preprocessed +
        "'; compile the original source, or use --apollo-offload=none");

  Arguments before{"-fplugin=" + lib + "/apollo", "-fopenmp"};
  append(before, offloading);
  Arguments after = header_flags(request.prefix / "include");
  // With nothing to link, as in `apollo-c++ -v`, a library would start a link.
  const bool may_link =
      !request.links_partially &&
      (request.has_source || request.has_object || request.has_library);
  if (may_link) {
    append(after, {"-L" + lib, "-lapollo", "-Xlinker", "-rpath", "-Xlinker",
                   lib + ":" APOLLO_LLVM_LIB_DIR});
    // The runtime's wrappers must come before the functions that they wrap.
    if (llvm::any_of(request.clang_arguments, [](llvm::StringRef argument) {
          return argument.contains("omptarget") || argument.contains("-lmpi") ||
                 argument.contains("libmpi");
        }))
      before.emplace_back("-lapollo");
    if (request.offload == "host" && !request.sanitizers.empty())
      append(before, shared_sanitizer_runtime(request.sanitizers));
  }
  if (may_link && !offloading.empty())
    append(after, wrapper_flags(request, offloading));
  // A GPU's code is optimised at the link, and ptxas then takes no debug
  // information but lines.
  if (request.is_unoptimised && request.wants_debug_info &&
      llvm::is_contained(offloading, "-foffload-lto"))
    append(after, {"-Xarch_device", "-gline-directives-only"});
  // Clang takes device code from an archive only if an object outside it has
  // some for that device too. An empty file gives such an object.
  if (!offloading.empty() && request.has_library && !request.has_source)
    append(after, {"-x", "c++", "/dev/null"});

  Arguments command{APOLLO_CLANG};
  append_quietly(command, before);
  append(command, request.clang_arguments);
  append_quietly(command, after);
  return command;
}

} // namespace apollo::cxx
