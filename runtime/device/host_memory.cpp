#include "device/host_memory.hpp"

#include "heap/heap.hpp"
#include "support/scope_exit.hpp"

#include <sys/mman.h>
#include <sys/uio.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstring>

namespace apollo::runtime {
namespace {

constexpr int most_missing_pages = 4096;
// Every page size divides it.
constexpr std::uintptr_t margin = std::uintptr_t{1} << 23U;

bool is_missing(std::uintptr_t page) {
  if (heap::is_only_reserved(page))
    return true;
  unsigned char resident = 0;
  return mincore(to_pointer(page), 1, &resident) != 0 && errno == ENOMEM;
}

constexpr std::size_t probed_pages = 16;

/// Those from `first` up to one that cannot be read.
ByteRange probe_pages(std::uintptr_t first, std::uintptr_t page_size) {
  std::array<char, probed_pages> bytes{};
  std::array<iovec, probed_pages> remote{};
  for (std::size_t i = 0; i < probed_pages; ++i)
    remote[i] = {to_pointer(first + (i * page_size)), 1};
  const iovec local{bytes.data(), bytes.size()};
  const auto kept_errno = preserve_errno();
  const ssize_t count =
      process_vm_readv(getpid(), &local, 1, remote.data(), remote.size(), 0);
  return {first, first + (std::max<ssize_t>(count, 0) * page_size)};
}

} // namespace

void ReadablePages::add_around(ByteRange bytes) {
  const auto within = static_cast<std::uintptr_t>(getpagesize()) - 1;
  known.add({bytes.begin & ~within, (bytes.end + within) & ~within});
}

ByteRange ReadablePages::find_around(ByteRange bytes) {
  const auto page_size = static_cast<std::uintptr_t>(getpagesize());
  // A probe would stop at a guard.
  if (heap::contains(to_pointer(bytes.begin)))
    return heap::used_pages().contains(bytes) ? heap::used_pages()
                                              : ByteRange{};
  // From further down at first, for a loop that goes backwards.
  if (!contain(bytes))
    known.add(
        probe_pages(bytes.begin & -(probed_pages * page_size), page_size));
  for (auto next = bytes.begin & -page_size;
       next < bytes.end && !contain(bytes);) {
    const ByteRange more = probe_pages(next, page_size);
    if (more.empty())
      break;
    known.add(more);
    next = more.end;
  }
  const ByteRange *run = find_containing(known, bytes);
  return run != nullptr ? *run : ByteRange{};
}

void read_unsanitized(char *to, ByteRange from) {
  const volatile char *const first = to_pointer(from.begin);
  for (std::size_t i = 0; i < from.size(); ++i)
    to[i] = first[i];
}

bool read_speculatively(char *to, ByteRange from) {
  const auto kept_errno = preserve_errno();
  const auto page_size = static_cast<std::uintptr_t>(getpagesize());
  int missing_pages = 0;
  while (!from.empty()) {
    const iovec local{to, from.size()};
    const iovec remote{to_pointer(from.begin), from.size()};
    const ssize_t copied = process_vm_readv(getpid(), &local, 1, &remote, 1, 0);
    auto done = static_cast<std::size_t>(copied);
    if (copied <= 0) {
      const std::uintptr_t page = from.begin - (from.begin % page_size);
      if (!is_missing(page) || ++missing_pages > most_missing_pages)
        return false;
      done = std::min(page + page_size - from.begin, from.size());
      std::memset(to, 0, done);
    }
    to += done;
    from.begin += done;
  }
  return true;
}

bool mostly_exists(ByteRange range) {
  const ByteRange inside{((range.begin / margin) + 1) * margin,
                         ((range.end / margin) - 1) * margin};
  if (range.size() < 3 * margin)
    return true;
  const auto kept_errno = preserve_errno();
  // This does nothing, but fails where a page is not mapped.
  return msync(to_pointer(inside.begin), inside.size(), MS_ASYNC) == 0;
}

void store_changes(char *host, const char *before, const char *after,
                   std::size_t size) {
  constexpr std::size_t chunk = 32;
  volatile char sink = 0;
  for (std::size_t start = 0; start < size; start += chunk) {
    const std::size_t end = std::min(start + chunk, size);
    if (end - start == chunk &&
        std::memcmp(before + start, after + start, chunk) == 0)
      continue;
    // Which bytes differ is unpredictable, so choose an address, not a branch.
    for (std::size_t i = start; i < end; ++i)
      *(before[i] != after[i] ? host + i : &sink) = after[i];
  }
}

} // namespace apollo::runtime
