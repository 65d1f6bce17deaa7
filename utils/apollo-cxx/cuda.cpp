#include "cuda.hpp"

#include <llvm/ADT/StringExtras.h>

#include <algorithm>
#include <cstdlib>
#include <stdexcept>

namespace apollo::cxx {
namespace {

namespace fs = std::filesystem;

constexpr int oldest_major = 11;
constexpr int newest_major = 12;

std::optional<fs::path> path_variable(const char *name) {
  const char *value = std::getenv(name);
  if (value == nullptr || *value == '\0')
    return std::nullopt;
  return value;
}

/// Nothing if it is usable.
std::optional<std::string> why_unusable(const fs::path &toolkit) {
  const std::string banner =
      output_of({toolkit / "bin/ptxas", "--version"}).value_or("");
  const llvm::StringRef release =
      llvm::StringRef(banner).split("release ").second;
  int major = 0;
  if (!llvm::to_integer(release.split('.').first, major, 10))
    return "it has no working bin/ptxas";

  const std::string version = release.split(',').first.str();
  if (major > newest_major)
    return "it is CUDA " + version + ", whose images LLVM 19 cannot load";
  if (major < oldest_major)
    return "it is CUDA " + version + ", which is too old";
  std::error_code ignored;
  for (const char *part : {"include", "nvvm/libdevice"})
    if (!fs::is_directory(toolkit / part, ignored))
      return std::string("it has no folder ") + part;
  return std::nullopt;
}

std::vector<fs::path> default_cuda_paths(const fs::path &prefix) {
  std::vector<fs::path> paths{prefix / "cuda"};
  for (const char *name : {"CUDA_HOME", "CUDA_PATH", "CONDA_PREFIX"})
    if (const auto path = path_variable(name))
      paths.push_back(*path);

  std::error_code ignored;
  const std::string search = path_variable("PATH").value_or("");
  for (const llvm::StringRef folder : llvm::split(search, ':')) {
    const auto ptxas = fs::canonical(fs::path(folder.str()) / "ptxas", ignored);
    if (!ptxas.empty())
      paths.push_back(ptxas.parent_path().parent_path());
  }

  std::vector<fs::path> installed;
  for (const auto &entry : fs::directory_iterator("/usr/local", ignored))
    if (entry.path().filename().string().rfind("cuda", 0) == 0)
      installed.push_back(entry.path());
  std::sort(installed.rbegin(), installed.rend());
  paths.insert(paths.end(), installed.begin(), installed.end());
  paths.emplace_back("/opt/cuda");
  paths.emplace_back("/usr/lib/cuda");
  return paths;
}

} // namespace

fs::path choose_cuda(const Request &request) {
  const auto chosen =
      request.cuda ? request.cuda : path_variable("APOLLO_CUDA_PATH");
  std::string rejected;
  for (const fs::path &path :
       chosen ? std::vector{*chosen} : default_cuda_paths(request.prefix)) {
    const auto reason = why_unusable(path);
    if (!reason)
      return path;
    std::error_code ignored;
    const std::string line = "\n  " + path.string() + ": " + *reason;
    if ((chosen || fs::exists(path, ignored)) &&
        rejected.find(line) == std::string::npos)
      rejected += line;
  }
  throw std::runtime_error(
      "offloading to an NVIDIA GPU needs CUDA 11 or 12, and none was found" +
      rejected +
      "\nName one with --cuda-path=DIR or APOLLO_CUDA_PATH, install CUDA 12.9 "
      "with Apollo's utils/install-cuda, or build without the GPU with "
      "--apollo-offload=none");
}

} // namespace apollo::cxx
