#include "store/files.hpp"
#include "store/fingerprint.hpp"

#include <atomic>
#include <cerrno>
#include <cstdio>
#include <filesystem>

#include <fcntl.h>
#include <sys/random.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

namespace apollo::runtime {
namespace {

std::string folder_of(const std::string &path) {
  const std::size_t slash = path.rfind('/');
  return slash == std::string::npos ? "./" : path.substr(0, slash + 1);
}

} // namespace

bool is_within_size_limit(std::uint64_t bytes) {
  rlimit limit{};
  return ::getrlimit(RLIMIT_FSIZE, &limit) != 0 || bytes <= limit.rlim_cur;
}

std::string unique_token() {
  static std::atomic<std::uint64_t> calls{0};
  std::uint64_t bits = 0;
  if (::getrandom(&bits, sizeof bits, GRND_NONBLOCK) < 0)
    bits = (static_cast<std::uint64_t>(::getpid()) << 40U) + ++calls +
           std::chrono::system_clock::now().time_since_epoch().count();
  return hex_digits(bits);
}

void Descriptor::write_all(std::string_view bytes,
                           const std::string &path) const {
  while (!bytes.empty()) {
    const ssize_t count = ::write(number, bytes.data(), bytes.size());
    if (count >= 0)
      bytes.remove_prefix(static_cast<std::size_t>(count));
    else if (errno != EINTR)
      throw_errno(path, "cannot write it");
  }
}

void Descriptor::synchronise(const std::string &path) const {
  // Network file systems may report a full disk only here. EINVAL is from one
  // that cannot synchronise at all.
  while (::fsync(number) != 0 && errno != EINVAL)
    if (errno != EINTR)
      throw_errno(path, "cannot write it");
}

Replacement::Replacement(const std::string &path) : path(path), target(path) {
  struct stat old{};
  const bool exists = ::stat(path.c_str(), &old) == 0;
  if (exists) {
    if (!S_ISREG(old.st_mode))
      throw StoreError(path, "cannot replace it: it is not a regular file");
    std::error_code error;
    const auto resolved = std::filesystem::canonical(path, error);
    if (!error)
      target = resolved;
  }
  temporary = folder_of(target) + ".apollo-" + unique_token() + ".tmp";
  file = Descriptor(
      ::open(temporary.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666));
  if (!file)
    throw_errno(path, "cannot write it");
  // Not every file system has permissions, so this may fail.
  if (exists)
    ::fchmod(file.get(), old.st_mode & 0777U);
}

Replacement::~Replacement() {
  if (!temporary.empty())
    ::unlink(temporary.c_str());
}

void Replacement::write(std::string_view bytes) {
  written += bytes.size();
  if (!is_within_size_limit(written)) {
    errno = EFBIG;
    throw_errno(path, "cannot write it");
  }
  file.write_all(bytes, path);
}

void Replacement::commit() {
  file.synchronise(path);
  if (::close(file.release()) != 0 && errno != EINTR)
    throw_errno(path, "cannot write it");
  if (::rename(temporary.c_str(), target.c_str()) != 0)
    throw_errno(path, "cannot replace it");
  temporary.clear();

  // If this fails, a power cut may bring back the old content, whole.
  const Descriptor folder(
      ::open(folder_of(target).c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  if (folder)
    ::fsync(folder.get());
}

void replace_file(const std::string &path, std::string_view content) {
  Replacement replacement(path);
  replacement.write(content);
  replacement.commit();
}

void make_folder(const std::string &path) {
  std::error_code error;
  std::filesystem::create_directories(path, error);
  if (error)
    throw StoreError(path, "cannot make this folder: " + error.message());
}

} // namespace apollo::runtime
