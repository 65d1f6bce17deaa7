#include "store/machine.hpp"

#include "support/index_of.hpp"
#include "support/strings.hpp"

#include <array>
#include <fstream>
#include <vector>

#include <unistd.h>

namespace apollo::runtime {

std::string cpu_model(std::istream &cpuinfo) {
  // Of x86-64, of POWER, and two of AArch64.
  constexpr std::array fields{"model name", "cpu", "CPU implementer",
                              "CPU part"};
  std::vector<std::string> parts;
  for (std::string line; std::getline(cpuinfo, line) && !line.empty();)
    if (const auto colon = line.find(':');
        colon != line.npos &&
        index_of(fields, trimmed(line.substr(0, colon))) < fields.size())
      parts.emplace_back(trimmed(line.substr(colon + 1)));
  const std::string model = joined(parts, " ");
  return model.empty() ? "unknown CPU" : model;
}

std::string machine_key(int threads) {
  std::ifstream cpuinfo("/proc/cpuinfo");
  return cpu_model(cpuinfo) +
         "|cpus=" + std::to_string(sysconf(_SC_NPROCESSORS_CONF)) +
         "|threads=" + std::to_string(threads);
}

} // namespace apollo::runtime
