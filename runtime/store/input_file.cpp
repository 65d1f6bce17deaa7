#include "store/files.hpp"

#include <algorithm>
#include <cerrno>

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

namespace apollo::runtime {
namespace {

void check_readable(const std::string &path, const struct stat &status,
                    std::uint64_t most_bytes) {
  if (S_ISDIR(status.st_mode))
    throw StoreError(path, "it is a folder, not a file");
  if (!S_ISREG(status.st_mode))
    throw StoreError(path, "it is a pipe, socket or device, not a file");
  if (static_cast<std::uint64_t>(status.st_size) > most_bytes)
    throw StoreError(path, "it has " + std::to_string(status.st_size) +
                               " bytes, and the limit is " +
                               std::to_string(most_bytes));
}

} // namespace

Descriptor::~Descriptor() {
  if (number >= 0)
    ::close(number);
}

InputFile::InputFile(const std::string &path, std::uint64_t most_bytes)
    : path(path) {
  // Even to open a device may have an effect, so look first.
  struct stat status{};
  if (::stat(path.c_str(), &status) != 0)
    throw_errno(path, "cannot open it");
  check_readable(path, status, most_bytes);

  file = Descriptor(
      ::open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY));
  if (!file || ::fstat(file.get(), &status) != 0)
    throw_errno(path, "cannot open it");
  check_readable(path, status, most_bytes);
  bytes = static_cast<std::uint64_t>(status.st_size);
}

std::size_t InputFile::read(char *buffer, std::size_t capacity) {
  const std::size_t wanted =
      std::min<std::uint64_t>(capacity, bytes - position);
  std::size_t filled = 0;
  while (filled < wanted) {
    const ssize_t count = ::read(file.get(), buffer + filled, wanted - filled);
    if (count == 0)
      throw StoreError(path, "it became shorter while it was read");
    if (count > 0)
      filled += static_cast<std::size_t>(count);
    else if (errno != EINTR)
      throw_errno(path, "cannot read it");
  }
  position += filled;
  return filled;
}

std::string read_file(const std::string &path, std::uint64_t most_bytes) {
  InputFile file(path, most_bytes);
  std::string content(file.size(), '\0');
  file.read(content.data(), content.size());
  return content;
}

std::optional<std::string> read_file_if_present(const std::string &path,
                                                std::uint64_t most_bytes) {
  struct stat status{};
  if (::stat(path.c_str(), &status) != 0 && errno == ENOENT)
    return std::nullopt;
  return read_file(path, most_bytes);
}

} // namespace apollo::runtime
