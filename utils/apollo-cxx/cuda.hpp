// Chooses a CUDA toolkit whose images our libomptarget can load. CUDA 13 links
// without complaint, but writes an ELF ABI that LLVM 19 skips at run time.
#pragma once

#include "request.hpp"

namespace apollo::cxx {

/// Throws, naming the fix, if there is no such toolkit.
std::filesystem::path choose_cuda(const Request &request);

} // namespace apollo::cxx
