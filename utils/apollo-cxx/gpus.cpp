#include "gpus.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Regex.h>

#include <dlfcn.h>

#include <iostream>
#include <stdexcept>

namespace apollo::cxx {
namespace {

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

Arguments lines_of(const Output &output) {
  llvm::SmallVector<llvm::StringRef> lines;
  llvm::SplitString(output.text, lines, "\n");
  return {lines.begin(), lines.end()};
}

std::set<std::string> installed_gpus(const Request &request) {
  std::set<std::string> found;
  for (const std::string &tool : gpu_detection_tools(request))
    if (const Output names = output_of({tool}); names.succeeded)
      for (const std::string &name : lines_of(names))
        found.insert(name);
  return found;
}

/// Runs apollo-gpu-flags, whose header describes its arguments and its output.
Output find_toolkits(const Arguments &arguments, const Request &request) {
  Arguments command{request.prefix / "lib/apollo-gpu-flags",
                    "--cuda-path=" + request.cuda.value_or("").string()};
  append(command, request.rocm_options);
  append(command, arguments);
  Output output = output_of(command);
  if (!output.succeeded && output.text.empty())
    output.text = "cannot run " + command.front();
  return output;
}

std::set<std::string> usable_gpus(const Request &request) {
  std::set<std::string> usable;
  std::set<std::string> reported;
  for (const std::string &gpu : installed_gpus(request)) {
    const auto [is_usable, reason] = find_toolkits({"--check", gpu}, request);
    if (is_usable)
      usable.insert(gpu);
    // Not again at the link, nor when a build system asks for the version.
    else if (request.has_source && !request.hides_warnings &&
             reported.insert(reason).second)
      std::cerr << "apollo-c++: warning: building without offload to this "
                   "machine's "
                << gpu << " GPU: " << reason << '\n';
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
  if (gpus.empty())
    return {};
  const Output flags = find_toolkits({gpus.begin(), gpus.end()}, request);
  if (!flags.succeeded)
    throw std::runtime_error(flags.text);
  return lines_of(flags);
}

Arguments cuda_path_if_any(const Request &request) {
  const Output flags = find_toolkits({"nvptx"}, request);
  return flags.succeeded ? Arguments{lines_of(flags).front()} : Arguments{};
}

} // namespace apollo::cxx
