#include "store/machine.hpp"

#include <algorithm>
#include <array>
#include <fstream>

#include <unistd.h>

namespace apollo::runtime {
namespace {

std::string trimmed(const std::string &text) {
  const auto first = text.find_first_not_of(" \t");
  return first == std::string::npos
             ? ""
             : text.substr(first, text.find_last_not_of(" \t") + 1 - first);
}

} // namespace

std::string cpu_model(std::istream &cpuinfo) {
  // Of x86-64, of POWER, and two of AArch64.
  constexpr std::array fields{"model name", "cpu", "CPU implementer",
                              "CPU part"};
  std::string model;
  for (std::string line; std::getline(cpuinfo, line) && !line.empty();) {
    const auto colon = line.find(':');
    if (colon != std::string::npos &&
        std::count(fields.begin(), fields.end(),
                   trimmed(line.substr(0, colon))) != 0)
      model += (model.empty() ? "" : " ") + trimmed(line.substr(colon + 1));
  }
  return model.empty() ? "unknown CPU" : model;
}

std::string machine_key(int threads, const std::vector<std::string> &more) {
  std::ifstream cpuinfo("/proc/cpuinfo");
  std::string key = cpu_model(cpuinfo) +
                    "|cpus=" + std::to_string(sysconf(_SC_NPROCESSORS_CONF)) +
                    "|threads=" + std::to_string(threads);
  for (const std::string &part : more)
    key += "|" + part;
  return key;
}

} // namespace apollo::runtime
