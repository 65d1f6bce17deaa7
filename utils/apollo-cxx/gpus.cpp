#include "gpus.hpp"

#include "cuda.hpp"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Regex.h>

#include <dlfcn.h>

#include <iostream>
#include <sstream>
#include <stdexcept>

namespace apollo::cxx {
namespace {

namespace fs = std::filesystem;
using llvm::sys::fs::exists;

/// LLVM's tools take as long to start as a small file takes to compile, so each
/// is left out where it has no driver to ask.
Arguments gpu_detection_tools(const Request &request) {
  Arguments tools;
  if (request.nvptx_arch || dlopen("libcuda.so.1", RTLD_LAZY) != nullptr)
    tools.push_back(
        request.nvptx_arch.value_or(APOLLO_LLVM_BIN_DIR "/nvptx-arch"));
  // The second is the device of Windows' Linux subsystem.
  if (request.amdgpu_arch || exists("/dev/kfd") || exists("/dev/dxg"))
    tools.push_back(
        request.amdgpu_arch.value_or(APOLLO_LLVM_BIN_DIR "/amdgpu-arch"));
  return tools;
}

std::set<std::string> installed_gpus(const Request &request) {
  std::set<std::string> found;
  for (const std::string &tool : gpu_detection_tools(request)) {
    std::istringstream lines(output_of({tool}).value_or(""));
    for (std::string name; lines >> name;)
      found.insert(name);
  }
  return found;
}

bool names_any(const std::set<std::string> &targets, const char *architecture,
               const char *triple) {
  return llvm::any_of(targets, [&](llvm::StringRef name) {
    return name.contains(architecture) || name.contains(triple);
  });
}

/// Clang looks for ROCm's device libraries everywhere but where Debian has
/// them.
Arguments rocm_flags(const Request &request) {
  const std::string debian_path =
      "/usr/lib/" APOLLO_MULTIARCH "/amdgcn/bitcode";
  const bool has_other_rocm =
      !request.rocm_options.empty() || std::getenv("ROCM_PATH") != nullptr ||
      std::getenv("HIP_DEVICE_LIB_PATH") != nullptr || exists("/opt/rocm");
  if (has_other_rocm || !exists(debian_path))
    return {};
  return {"--rocm-device-lib-path=" + debian_path};
}

/// Why no program can be built for it here, and what to do. Else nothing.
std::optional<std::string> why_unusable(const std::string &gpu,
                                        const Request &request) {
  const bool is_nvidia = llvm::StringRef(gpu).starts_with("sm_");
  if (!exists(std::string(APOLLO_LLVM_LIB_DIR "/libomptarget-") +
              (is_nvidia ? "nvptx-" : "amdgpu-") + gpu + ".bc"))
    return "this LLVM has no OpenMP runtime for it";
  if (is_nvidia) {
    try {
      const fs::path cuda = choose_cuda(request);
      if (!output_of({cuda / "bin/ptxas", "--gpu-name", gpu, "--version"}))
        return "the CUDA in " + cuda.string() +
               " does not know it; name a CUDA 12 with --cuda-path=DIR";
    } catch (const std::runtime_error &error) {
      return error.what();
    }
    return std::nullopt;
  }
  Arguments probe{APOLLO_CLANG, "-###",  "-fopenmp", "--offload-arch=" + gpu,
                  "-c",         "-xc++", "/dev/null"};
  append(probe, rocm_flags(request));
  append(probe, request.rocm_options);
  if (!output_of(probe))
    return "ROCm's device libraries for it are missing; install "
           "rocm-device-libs, or name them with --rocm-path=DIR";
  if (!exists(APOLLO_LLVM_BIN_DIR "/ld.lld") &&
      !output_of({"ld.lld", "--version"}))
    return "its code is linked with ld.lld, which is missing; install lld";
  return std::nullopt;
}

std::set<std::string> usable_gpus(const Request &request) {
  std::set<std::string> usable;
  std::set<std::string> reported;
  for (const std::string &gpu : installed_gpus(request)) {
    const auto reason = why_unusable(gpu, request);
    if (!reason)
      usable.insert(gpu);
    // Not again at the link, nor when a build system asks for the version.
    else if (request.has_source && !request.hides_warnings &&
             reported.insert(*reason).second)
      std::cerr << "apollo-c++: warning: building without offload to this "
                   "machine's "
                << gpu << " GPU: " << *reason << '\n';
  }
  return usable;
}

} // namespace

std::set<std::string> choose_gpus(const Request &request) {
  if (!request.offload)
    return request.clang_targets.empty() ? usable_gpus(request)
                                         : std::set<std::string>{};
  const std::string &target = *request.offload;
  if (target == "none" || target == "host")
    return {};
  if (llvm::Regex("^(sm_|gfx)[0-9][0-9a-f]+$").match(target))
    return {target};
  if (target != "native")
    throw std::runtime_error("unknown offload target '" + target +
                             "': expected none, host, native, sm_NN or gfxNNN");
  std::set<std::string> found = installed_gpus(request);
  if (found.empty())
    throw std::runtime_error("--apollo-offload=native found no GPU on this "
                             "machine; name the target, "
                             "as in --apollo-offload=sm_90");
  return found;
}

Arguments toolkit_flags(std::set<std::string> gpus, const Request &request) {
  gpus.insert(request.clang_targets.begin(), request.clang_targets.end());
  if (request.clang_targets.count("native") != 0)
    gpus.merge(installed_gpus(request));
  const bool has_nvidia = names_any(gpus, "sm_", "nvptx");
  const bool has_amd = names_any(gpus, "gfx", "amdgcn");
  Arguments flags = has_amd ? rocm_flags(request) : Arguments{};
  if (has_nvidia)
    append(flags, {"--cuda-path=" + choose_cuda(request).string(),
                   "-Wno-unknown-cuda-version"});
  // Clang always links an AMD GPU's code so.
  if (has_nvidia || has_amd)
    flags.emplace_back("-foffload-lto");
  return flags;
}

} // namespace apollo::cxx
