// The device code that Clang embeds in a host object.
#pragma once

#include "llvm/Support/Error.h"
#include "llvm/Support/FileUtilities.h"

#include <list>
#include <string>

namespace apollo {

/// Clang labels the host device's code with the file's -march, and links one
/// image for each label. Those could share no function or variable, and an
/// archive's would be left out. So `Path` becomes that of a copy without the
/// labels, which lives as long as `Copies`. The code itself keeps its features.
llvm::Error removeCpuNames(std::string &Path,
                           std::list<llvm::FileRemover> &Copies);

} // namespace apollo
