#pragma once

#include <cstddef>
#include <stdexcept>
#include <string>

namespace apollo::runtime {

/// A stored file cannot be read or written. what() is `FILE:LINE: CAUSE`, or
/// `FILE: CAUSE` where no line is to blame.
class StoreError : public std::runtime_error {
public:
  StoreError(const std::string &file, std::size_t line,
             const std::string &cause);
  StoreError(const std::string &file, const std::string &cause)
      : StoreError(file, 0, cause) {}

  std::string file;
  std::size_t line; ///< From 1, or 0.
  std::string cause;
};

/// Throws `FILE: ACTION: what errno means`.
[[noreturn]] void throw_errno(const std::string &file, const char *action);

} // namespace apollo::runtime
