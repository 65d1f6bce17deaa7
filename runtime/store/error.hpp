#pragma once

#include <cerrno>
#include <cstddef>
#include <stdexcept>
#include <string>
#include <system_error>

namespace apollo::runtime {

/// A stored file cannot be read or written. what() is `FILE:LINE: CAUSE`, or
/// `FILE: CAUSE` where no line is to blame.
class StoreError : public std::runtime_error {
public:
  StoreError(const std::string &file, std::size_t line,
             const std::string &cause)
      : std::runtime_error(file +
                           (line == 0 ? "" : ":" + std::to_string(line)) +
                           ": " + cause),
        line(line), cause(cause) {}
  StoreError(const std::string &file, const std::string &cause)
      : StoreError(file, 0, cause) {}

  std::size_t line; ///< From 1, or 0.
  std::string cause;
};

/// Throws `FILE: ACTION: what errno means`.
[[noreturn]] inline void throw_errno(const std::string &file,
                                     const char *action) {
  const std::string reason = std::generic_category().message(errno);
  throw StoreError(file, action + (": " + reason));
}

} // namespace apollo::runtime
