#include "command.hpp"

#include "cuda.hpp"

#include <algorithm>
#include <set>
#include <sstream>
#include <stdexcept>

namespace apollo::cxx {
namespace {

namespace fs = std::filesystem;

bool starts_with(const std::string &text, const std::string &start) {
  return text.rfind(start, 0) == 0;
}

std::optional<std::string> after(const std::string &text,
                                 const std::string &start) {
  return starts_with(text, start) ? std::optional(text.substr(start.size()))
                                  : std::nullopt;
}

void append(Arguments &to, const Arguments &more) {
  to.insert(to.end(), more.begin(), more.end());
}

struct Request {
  Arguments passed_on;
  std::optional<std::string> offload;
  std::optional<fs::path> cuda;
  /// The user gave Clang's own offload flags.
  bool names_own_targets = false;
  std::set<std::string> own_gpus;
  bool has_operand = false;
  bool is_unoptimised = true;
};

Request parse(const Arguments &given) {
  Request request;
  for (const std::string &argument : given) {
    if (const auto target = after(argument, "--apollo-offload=")) {
      request.offload = target;
      continue;
    }
    if (argument == "--apollo-offload")
      throw std::runtime_error("--apollo-offload needs '=' and a target");
    const auto option = after(argument, "--apollo-");
    request.passed_on.push_back(option ? "-fplugin-arg-apollo-" + *option
                                       : argument);

    if (const auto path = after(argument, "--cuda-path="))
      request.cuda = *path;
    for (const char *flag : {"--offload-arch=", "-fopenmp-targets="}) {
      if (const auto target = after(argument, flag)) {
        request.names_own_targets = true;
        request.own_gpus.insert(*target);
      }
    }
    if (starts_with(argument, "-O"))
      request.is_unoptimised = argument != "-O2" && argument != "-O3" &&
                               argument != "-O4" && argument != "-Ofast";
    request.has_operand |= argument == "-" || !starts_with(argument, "-");
  }
  return request;
}

std::set<std::string> installed_gpus() {
  std::set<std::string> found;
  for (const char *tool : {"nvptx-arch", "amdgpu-arch"}) {
    std::istringstream lines(
        output_of({fs::path(APOLLO_LLVM_BIN_DIR) / tool}).value_or(""));
    for (std::string name; lines >> name;)
      found.insert(name);
  }
  return found;
}

bool is_gpu_name(const std::string &name) {
  const auto number =
      starts_with(name, "sm_") ? after(name, "sm_") : after(name, "gfx");
  return number && number->size() >= 2 &&
         number->find_first_of("0123456789") == 0 &&
         number->find_first_not_of("0123456789abcdef") == std::string::npos;
}

std::set<std::string> gpus_for(const Request &request) {
  if (!request.offload)
    return request.names_own_targets ? std::set<std::string>{}
                                     : installed_gpus();
  const std::string &target = *request.offload;
  if (target == "none" || target == "host")
    return {};
  if (is_gpu_name(target))
    return {target};
  if (target != "native")
    throw std::runtime_error("unknown offload target '" + target +
                             "': expected none, host, native, sm_NN or gfxNNN");
  std::set<std::string> found = installed_gpus();
  if (found.empty())
    throw std::runtime_error("--apollo-offload=native found no GPU on this "
                             "machine; name the target, "
                             "as in --apollo-offload=sm_90");
  return found;
}

Arguments offload_flags(const Request &request, const fs::path &prefix) {
  Arguments flags;
  if (request.offload == "host")
    flags.emplace_back("-fopenmp-targets=" APOLLO_HOST_TRIPLE);
  std::set<std::string> gpus = gpus_for(request);
  for (const std::string &gpu : gpus)
    flags.push_back("--offload-arch=" + gpu);
  if (flags.empty() && !request.names_own_targets)
    return flags;
  // With offloading the host is optimised in a job that sees no pragmas, so
  // the headers cannot silence a SIMD variant that fails to vectorise.
  flags.emplace_back("-Wno-pass-failed");

  gpus.insert(request.own_gpus.begin(), request.own_gpus.end());
  const bool has_nvidia = std::any_of(gpus.begin(), gpus.end(), [](auto &name) {
    return name.find("sm_") != std::string::npos ||
           name.find("nvptx") != std::string::npos;
  });
  if (has_nvidia) {
    append(flags, {"--cuda-path=" + choose_cuda(request.cuda, prefix).string(),
                   "-Wno-unknown-cuda-version", "-foffload-lto"});
  }
  return flags;
}

} // namespace

Arguments clang_command(const Arguments &given, const fs::path &prefix) {
  const Request request = parse(given);
  const std::string lib = prefix / "lib";
  const Arguments offloading = offload_flags(request, prefix);

  // Each step of a build uses only some of these.
  Arguments command{APOLLO_CLANG, "--start-no-unused-arguments",
                    "-fplugin=" + lib + "/apollo", "-fopenmp"};
  append(command, offloading);
  command.emplace_back("--end-no-unused-arguments");
  append(command, request.passed_on);

  command.emplace_back("--start-no-unused-arguments");
  append(command, {"-isystem", prefix / "include"});
  // With nothing to link, as in `apollo-c++ -v`, a library would start a link.
  if (request.has_operand) {
    append(command, {"-L" + lib, "-lapollo", "-Xlinker", "-rpath", "-Xlinker",
                     lib + ":" APOLLO_LLVM_LIB_DIR});
    // LLVM's NVIDIA device runtime links only when it is optimised.
    if (request.is_unoptimised &&
        std::count(offloading.begin(), offloading.end(), "-foffload-lto") != 0)
      command.emplace_back("-Wl,--opt-level=O2");
  }
  command.emplace_back("--end-no-unused-arguments");
  return command;
}

} // namespace apollo::cxx
