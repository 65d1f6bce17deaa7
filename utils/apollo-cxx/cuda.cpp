#include "cuda.hpp"

#include "process.hpp"

#include <algorithm>
#include <cstdlib>
#include <sstream>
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

/// Nothing if it will do.
std::optional<std::string> objection_to(const fs::path &toolkit) {
  const auto banner = output_of({toolkit / "bin" / "ptxas", "--version"});
  const std::string label = "release ";
  const std::size_t at = banner ? banner->find(label) : std::string::npos;
  if (!banner || at == std::string::npos)
    return "it has no working bin/ptxas";

  const std::string version = banner->substr(
      at + label.size(), banner->find(',', at) - at - label.size());
  int major = 0;
  std::istringstream(version) >> major;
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

std::vector<fs::path> usual_places(const fs::path &prefix) {
  std::vector<fs::path> places{prefix / "cuda"};
  for (const char *name : {"CUDA_HOME", "CUDA_PATH", "CONDA_PREFIX"})
    if (const auto path = path_variable(name))
      places.push_back(*path);

  std::error_code ignored;
  std::istringstream search(path_variable("PATH").value_or("").string());
  for (std::string folder; std::getline(search, folder, ':');)
    if (fs::exists(fs::path(folder) / "ptxas", ignored))
      places.push_back(fs::canonical(fs::path(folder) / "ptxas", ignored)
                           .parent_path()
                           .parent_path());

  std::vector<fs::path> installed;
  for (const auto &entry : fs::directory_iterator("/usr/local", ignored))
    if (entry.path().filename().string().rfind("cuda", 0) == 0)
      installed.push_back(entry.path());
  std::sort(installed.rbegin(), installed.rend());
  places.insert(places.end(), installed.begin(), installed.end());
  places.emplace_back("/opt/cuda");
  places.emplace_back("/usr/lib/cuda");
  return places;
}

} // namespace

fs::path choose_cuda(const std::optional<fs::path> &given,
                     const fs::path &prefix) {
  const auto chosen = given ? given : path_variable("APOLLO_CUDA_PATH");
  std::string rejected;
  for (const fs::path &place :
       chosen ? std::vector{*chosen} : usual_places(prefix)) {
    const auto objection = objection_to(place);
    if (!objection)
      return place;
    std::error_code ignored;
    const std::string line = "\n  " + place.string() + ": " + *objection;
    if ((chosen || fs::exists(place, ignored)) &&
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
