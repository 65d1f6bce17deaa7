#pragma once

#include <iosfwd>
#include <string>
#include <vector>

namespace apollo::runtime {

/// Tells machines apart whose timings differ, as in
/// `AMD EPYC 7763 64-Core Processor|cpus=128|threads=16`. It leaves out the
/// host's name, because a cluster's nodes are alike. `more` holds what else
/// matters to the caller, such as `ranks=4` or a device's name.
std::string machine_key(int threads, const std::vector<std::string> &more = {});

/// From the first processor in the text of /proc/cpuinfo.
std::string cpu_model(std::istream &cpuinfo);

} // namespace apollo::runtime
