#include "search/output_pipe.hpp"

#include <array>
#include <sstream>

#include <fcntl.h>
#include <unistd.h>

namespace apollo::tune {
namespace {

constexpr std::size_t kept_at_each_end = 400;
constexpr std::size_t bytes_per_read = 1U << 16U;
/// More than a pipe holds, yet a writer that could not be ended is let go.
constexpr int max_drain_reads = 64;

} // namespace

OutputPipe::OutputPipe(CostReader *reader) : reader(reader) {
  std::array<int, 2> ends{};
  if (::pipe2(ends.data(), O_CLOEXEC) != 0)
    runtime::throw_errno("the command", "cannot make a pipe for it");
  source = runtime::Descriptor(ends[0]);
  sink = runtime::Descriptor(ends[1]);
  ::fcntl(source.get(), F_SETFL, O_NONBLOCK);
}

bool OutputPipe::read_some() {
  std::array<char, bytes_per_read> buffer;
  const ssize_t count = ::read(source.get(), buffer.data(), buffer.size());
  if (count <= 0)
    return false;
  const std::string_view piece(buffer.data(), static_cast<std::size_t>(count));
  if (reader != nullptr)
    reader->feed(piece);
  const std::string_view start =
      piece.substr(0, kept_at_each_end - head.size());
  head += start;
  tail += piece.substr(start.size());
  if (tail.size() > kept_at_each_end) {
    tail.erase(0, tail.size() - kept_at_each_end);
    has_gap = true;
  }
  return true;
}

void OutputPipe::drain() {
  for (int reads = 0; reads < max_drain_reads && read_some();)
    ++reads;
}

std::string OutputPipe::summary() const {
  std::istringstream words(head + (has_gap ? " ... " : "") + tail);
  std::string result;
  for (std::string word; words >> word;) {
    const bool is_separator =
        word.size() > 3 && word.find_first_not_of("-=*") == std::string::npos;
    if (!is_separator)
      result += (result.empty() ? "" : " ") + word;
  }
  return result;
}

} // namespace apollo::tune
