#include "store/machine.hpp"

#include "store/text.hpp"

#include <algorithm>
#include <array>
#include <fstream>

#include <unistd.h>

namespace apollo::runtime {

std::string cpu_model(std::istream &cpuinfo) {
  // Of x86-64, of POWER, and two of AArch64.
  constexpr std::array fields{"model name", "cpu", "CPU implementer",
                              "CPU part"};
  std::string model;
  for (std::string line; std::getline(cpuinfo, line) && !line.empty();) {
    const std::string_view text = line;
    const auto colon = text.find(':');
    if (colon != std::string::npos &&
        std::count(fields.begin(), fields.end(),
                   trimmed(text.substr(0, colon))) != 0)
      model.append(model.empty() ? "" : " ")
          .append(trimmed(text.substr(colon + 1)));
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
