#pragma once

#include <iosfwd>
#include <string>

namespace apollo::runtime {

/// Tells machines apart whose timings differ, as in
/// `AMD EPYC 7763 64-Core Processor|cpus=128|threads=16`. It leaves out the
/// host's name, because a cluster's nodes are alike.
std::string machine_key(int threads);

/// From the first processor in the text of /proc/cpuinfo.
std::string cpu_model(std::istream &cpuinfo);

} // namespace apollo::runtime
