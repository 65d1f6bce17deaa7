#include "store/error.hpp"

#include <cerrno>
#include <system_error>

namespace apollo::runtime {

StoreError::StoreError(const std::string &file, std::size_t line,
                       const std::string &cause)
    : std::runtime_error(file + (line == 0 ? "" : ":" + std::to_string(line)) +
                         ": " + cause),
      file(file), line(line), cause(cause) {}

void throw_errno(const std::string &file, const char *action) {
  const std::string reason = std::generic_category().message(errno);
  throw StoreError(file, action + (": " + reason));
}

} // namespace apollo::runtime
