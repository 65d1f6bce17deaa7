// The lock is on `.NAME.lock`, because NAME itself is replaced. That file is
// never removed: a process that waited on it would then lock a file of its own.
#include "store/files.hpp"

#include <algorithm>
#include <cerrno>
#include <thread>

#include <fcntl.h>
#include <sys/file.h>

namespace apollo::runtime {
namespace {

Descriptor open_lock_of(const std::string &path) {
  std::string lock = path + ".lock";
  lock.insert(path.rfind('/') + 1, ".");
  constexpr int flags = O_CLOEXEC | O_NONBLOCK | O_NOCTTY | O_NOFOLLOW;
  // NFS locks only what is open for writing, but another user's file may not
  // allow that.
  int number = ::open(lock.c_str(), O_RDWR | O_CREAT | flags, 0666);
  if (number < 0 && errno == EACCES) {
    number = ::open(lock.c_str(), O_RDONLY | flags);
    errno = EACCES;
  }
  if (number < 0)
    throw_errno(path, "cannot lock it");
  return Descriptor(number);
}

} // namespace

FileLock::FileLock(const std::string &path, std::chrono::milliseconds timeout)
    : file(open_lock_of(path)) {
  using Clock = std::chrono::steady_clock;
  const auto deadline = Clock::now() + timeout;
  std::chrono::microseconds pause(200);
  while (::flock(file.get(), LOCK_EX | LOCK_NB) != 0) {
    // Some parallel file systems are mounted without locks. Replacement is
    // still atomic there, so at worst one update hides another.
    if (errno == ENOSYS || errno == EOPNOTSUPP || errno == ENOLCK)
      return;
    if (errno != EWOULDBLOCK && errno != EINTR)
      throw_errno(path, "cannot lock it");
    if (Clock::now() >= deadline)
      throw StoreError(path, "another process kept it locked for " +
                                 std::to_string(timeout.count()) + " ms");
    std::this_thread::sleep_for(pause);
    pause = std::min(pause * 2, std::chrono::microseconds(20'000));
  }
}

// Closing is not enough if the application has forked meanwhile.
FileLock::~FileLock() { ::flock(file.get(), LOCK_UN); }

} // namespace apollo::runtime
