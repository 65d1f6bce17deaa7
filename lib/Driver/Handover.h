// Only the host pass analyses. It hands its appendix to each device pass inside
// the IR that Clang gives them anyway.
#pragma once

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

#include <string>

namespace apollo {

/// A declaration that holds `Appendix` in the IR, but not in the object file.
std::string embedForDevicePasses(llvm::StringRef Appendix);

/// Empty if the host pass appended nothing.
llvm::Expected<std::string> readFromHostPass(llvm::StringRef HostIRFile);

} // namespace apollo
