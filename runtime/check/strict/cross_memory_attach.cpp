// MPI copies a large message straight from or to its peer's heap. Without
// protection keys that fails while the peer runs a kernel, so the copy is then
// made through /proc, which takes no notice of protection.
#include "check/strict/heap_protection.hpp"

#include <fcntl.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>

namespace apollo::strict {
namespace {

/// A position in a list of buffers.
struct Cursor {
  const iovec *next;
  std::size_t count;
  iovec rest = {};

  bool has_more() {
    for (; rest.iov_len == 0 && count != 0; --count)
      rest = *next++;
    return rest.iov_len != 0;
  }
  void advance(std::size_t size) {
    rest = {static_cast<char *>(rest.iov_base) + size, rest.iov_len - size};
  }
  std::size_t size() const {
    std::size_t sum = rest.iov_len;
    std::for_each(next, next + count, [&](iovec one) { sum += one.iov_len; });
    return sum;
  }
};

ssize_t copy_through_proc(long call, pid_t peer, Cursor local, Cursor remote) {
  char path[32];
  std::snprintf(path, sizeof(path), "/proc/%d/mem", peer);
  const int file = open(path, O_RDWR | O_CLOEXEC);
  if (file < 0)
    return 0;
  ssize_t total = 0;
  while (local.has_more() && remote.has_more()) {
    const std::size_t size = std::min(local.rest.iov_len, remote.rest.iov_len);
    const auto there = reinterpret_cast<off_t>(remote.rest.iov_base);
    const ssize_t done = call == SYS_process_vm_readv
                             ? pread(file, local.rest.iov_base, size, there)
                             : pwrite(file, local.rest.iov_base, size, there);
    if (done <= 0)
      break;
    local.advance(done);
    remote.advance(done);
    total += done;
  }
  close(file);
  return total;
}

ssize_t copy_with_peer(long call, pid_t peer, Cursor local, Cursor remote,
                       unsigned long flags) {
  const ssize_t done = syscall(call, peer, local.next, local.count, remote.next,
                               remote.count, flags);
  const int error = errno;
  if (has_protection_key() || peer == getpid() || (done < 0 && error != EFAULT))
    return done;
  if (done == static_cast<ssize_t>(std::min(local.size(), remote.size())))
    return done;
  const ssize_t redone = copy_through_proc(call, peer, local, remote);
  errno = error;
  return redone > std::max<ssize_t>(done, 0) ? redone : done;
}

} // namespace
} // namespace apollo::strict

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
#define APOLLO_WRAP_COPY(name)                                                 \
  extern "C" [[gnu::visibility("default")]] ssize_t name(                      \
      pid_t peer, const iovec *local, unsigned long local_count,               \
      const iovec *remote, unsigned long remote_count,                         \
      unsigned long flags) noexcept {                                          \
    return apollo::strict::copy_with_peer(SYS_##name, peer,                    \
                                          {local, local_count},                \
                                          {remote, remote_count}, flags);      \
  }
APOLLO_WRAP_COPY(process_vm_readv)
APOLLO_WRAP_COPY(process_vm_writev)
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
