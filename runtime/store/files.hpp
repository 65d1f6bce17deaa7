// Reading, replacing and locking files. Every failure is a StoreError.
#pragma once

#include "store/error.hpp"

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

namespace apollo::runtime {

/// Owns a file descriptor, or a negative number.
class Descriptor {
public:
  explicit Descriptor(int number = -1) : number(number) {}
  Descriptor(Descriptor &&other) noexcept : number(other.release()) {}
  Descriptor &operator=(Descriptor &&other) noexcept {
    std::swap(number, other.number);
    return *this;
  }
  ~Descriptor();

  explicit operator bool() const { return number >= 0; }
  int get() const { return number; }
  int release() { return std::exchange(number, -1); }

  // `path` is for messages.
  void write_all(std::string_view bytes, const std::string &path) const;
  /// Returns once what was written is on disk.
  void synchronise(const std::string &path) const;

private:
  int number;
};

/// A regular file of at most `most_bytes`. Anything else is refused at once.
class InputFile {
public:
  InputFile(const std::string &path, std::uint64_t most_bytes);

  /// As it was when opened. No more than this is read.
  std::uint64_t size() const { return bytes; }
  /// Fills the buffer, unless the file ends first.
  std::size_t read(char *buffer, std::size_t capacity);

private:
  std::string path;
  Descriptor file;
  std::uint64_t bytes = 0;
  std::uint64_t position = 0;
};

std::string read_file(const std::string &path, std::uint64_t most_bytes);

/// Empty only if there is no such file.
std::optional<std::string> read_file_if_present(const std::string &path,
                                                std::uint64_t most_bytes);

/// The next content of a file. Until commit() returns, the file keeps its old
/// content, whatever becomes of the disk or the process.
class Replacement {
public:
  explicit Replacement(const std::string &path);
  ~Replacement();

  /// Not buffered.
  void write(std::string_view bytes);
  void commit();

private:
  std::string path;
  std::string target; ///< `path`, or where it leads if it is a link.
  std::string temporary;
  Descriptor file;
  std::uint64_t written = 0;
};

void replace_file(const std::string &path, std::string_view content);

/// To write a file beyond RLIMIT_FSIZE would end the application by SIGXFSZ.
bool is_within_size_limit(std::uint64_t bytes);

/// Sixteen hexadecimal digits, for a name that no other process picks.
std::string unique_token();

/// With its parents. Other processes may be doing the same.
void make_folder(const std::string &path);

/// Keeps out every other thread and process that locks `path`, to read, merge
/// and replace it. Readers need no lock. The kernel frees a dead process's.
class FileLock {
public:
  /// Throws once it has waited for `timeout`.
  explicit FileLock(const std::string &path, std::chrono::milliseconds timeout =
                                                 std::chrono::seconds(10));
  ~FileLock();

private:
  Descriptor file;
};

} // namespace apollo::runtime
