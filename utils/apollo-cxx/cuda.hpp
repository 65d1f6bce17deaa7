// Chooses a CUDA toolkit whose images our libomptarget can load. CUDA 13 links
// without complaint, but writes an ELF ABI that LLVM 19 skips at run time.
#pragma once

#include <filesystem>
#include <optional>

namespace apollo::cxx {

/// `given` is the user's --cuda-path, and `prefix` where Apollo is installed.
/// Throws, naming the fix, if there is no such toolkit.
std::filesystem::path
choose_cuda(const std::optional<std::filesystem::path> &given,
            const std::filesystem::path &prefix);

} // namespace apollo::cxx
