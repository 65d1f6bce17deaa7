// The library functions that every device has, and what they touch.
#pragma once

#include "llvm/ADT/StringRef.h"

#include <cstdint>
#include <string>

namespace llvm {
class CallBase;
class Function;
} // namespace llvm

namespace apollo {

/// A real function of values alone, named without the suffix for its type.
bool isMathName(llvm::StringRef Name);

/// One whose result is not specified to the last bit, named with its suffix.
bool isInexactMathName(llvm::StringRef Name);

/// Real or complex. It may store results through pointers.
bool isMathFunction(const llvm::Function &F);

/// How many bytes a math function stores through its pointer argument.
std::int64_t bytesStoredBy(const llvm::CallBase &MathCall);

/// `printf`, or the failure of an `assert`.
bool isReporting(const llvm::Function &F);

/// Whether it calls an intrinsic, or a library's function, that acts alike on
/// every thread.
bool isThreadIndependent(const llvm::CallBase &Call);

/// The symbol that vouches the same for a function of the user's.
std::string certificateOf(llvm::StringRef Symbol);

/// Declared for the device by the application, with its body elsewhere.
bool isDeviceFunction(const llvm::Function &F);

} // namespace apollo
