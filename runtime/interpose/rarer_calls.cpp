// The other calls by which an unprivileged process gives the kernel a pointer.
#include "interpose/wrapped_call.hpp"

#include <csignal>
#include <cstdio>

namespace apollo::runtime {
namespace {

/// For a call that returns the number of its error.
Word with_lists_of_strings(const WrappedCall &call) {
  if (const Word error = call.run(); static_cast<int>(error) != EFAULT)
    return error;
  const heap::Hold all(heap::everything, heap::Intent::write);
  return call.run();
}

/// For memory that goes to the kernel after the call has returned.
template <class Element, int Pointer, int... Counts>
Word keeping(const WrappedCall &call) {
  heap::keep_on_host(Writes<Element, Pointer, Counts...>::bytes(call));
  return call.run();
}

Word with_signal_stack(const WrappedCall &call) {
  if (const auto *stack =
          reinterpret_cast<stack_t *>(to_pointer(call.given[0]));
      stack != nullptr && (stack->ss_flags & SS_DISABLE) == 0)
    heap::keep_on_host(ByteRange::at(stack->ss_sp, stack->ss_size));
  return with_pointers<0, 1>(call);
}

} // namespace

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming)
// Files.
APOLLO_WRAP(chown, "2.2.5", with_pointers<0>)
APOLLO_WRAP(lchown, "2.2.5", with_pointers<0>)
APOLLO_WRAP(fchownat, "2.4", with_pointers<1>)
APOLLO_WRAP(fchmodat, "2.4", with_pointers<1>)
APOLLO_WRAP(faccessat, "2.4", with_pointers<1>)
APOLLO_WRAP(euidaccess, "2.2.5", with_pointers<0>)
APOLLO_WRAP(eaccess, "2.4", with_pointers<0>)
APOLLO_WRAP(pathconf, "2.2.5", with_pointers<0>)
APOLLO_WRAP(ftok, "2.2.5", with_pointers<0>)
APOLLO_WRAP(__openat_2, "2.7", with_pointers<1>)
APOLLO_WRAP(__openat64_2, "2.7", with_pointers<1>)
APOLLO_WRAP(mkdirat, "2.4", with_pointers<1>)
APOLLO_WRAP(mkfifo, "2.2.5", with_pointers<0>)
APOLLO_WRAP(mkfifoat, "2.4", with_pointers<1>)
APOLLO_WRAP(mknod, "2.33", with_pointers<0>)
APOLLO_WRAP(mknodat, "2.33", with_pointers<1>)
APOLLO_WRAP(getdents64, "2.30", with_pointers<1>)
APOLLO_WRAP(unlinkat, "2.4", with_pointers<1>)
APOLLO_WRAP(linkat, "2.4", with_pointers<1, 3>)
APOLLO_WRAP(symlinkat, "2.4", with_pointers<0, 2>)
APOLLO_WRAP(renameat, "2.4", with_pointers<1, 3>)
APOLLO_WRAP(renameat2, "2.28", with_pointers<1, 3>)
APOLLO_WRAP(readlinkat, "2.4", with_pointers<1, 2>)
APOLLO_WRAP(__readlinkat_chk, "2.5", with_pointers<1, 2>)
APOLLO_WRAP(__readlink_chk, "2.4", with_pointers<0, 1>)
APOLLO_WRAP(__getcwd_chk, "2.4", with_pointers<0>)
APOLLO_WRAP(statx, "2.28", with_pointers<1, 4>)
APOLLO_WRAP(fstatfs, "2.2.5", with_pointers<1>)
APOLLO_WRAP(fstatfs64, "2.2.5", with_pointers<1>)
APOLLO_WRAP(statvfs, "2.2.5", with_pointers<0>)
APOLLO_WRAP(statvfs64, "2.2.5", with_pointers<0>)
APOLLO_WRAP(utime, "2.2.5", with_pointers<0, 1>)
APOLLO_WRAP(utimes, "2.2.5", with_pointers<0, 1>)
APOLLO_WRAP(lutimes, "2.3", with_pointers<0>)
APOLLO_WRAP(utimensat, "2.6", with_pointers<1, 2>)
APOLLO_WRAP(futimens, "2.6", with_pointers<1>)
APOLLO_WRAP(name_to_handle_at, "2.14", with_pointers<1, 2, 3>)
APOLLO_WRAP(memfd_create, "2.27", with_pointers<0>)
APOLLO_WRAP(inotify_add_watch, "2.4", with_pointers<1>)
APOLLO_WRAP(sendfile, "2.2.5", with_pointers<2>)
APOLLO_WRAP(sendfile64, "2.3", with_pointers<2>)
APOLLO_WRAP(splice, "2.5", with_pointers<1, 3>)
APOLLO_WRAP(copy_file_range, "2.27", with_pointers<1, 3>)
APOLLO_WRAP(getxattr, "2.3", with_pointers<0, 1, 2>)
APOLLO_WRAP(lgetxattr, "2.3", with_pointers<0, 1, 2>)
APOLLO_WRAP(fgetxattr, "2.3", with_pointers<1, 2>)
APOLLO_WRAP(setxattr, "2.3", with_pointers<0, 1, 2>)
APOLLO_WRAP(lsetxattr, "2.3", with_pointers<0, 1, 2>)
APOLLO_WRAP(fsetxattr, "2.3", with_pointers<1, 2>)
APOLLO_WRAP(listxattr, "2.3", with_pointers<0, 1>)
APOLLO_WRAP(llistxattr, "2.3", with_pointers<0, 1>)
APOLLO_WRAP(flistxattr, "2.3", with_pointers<1>)
APOLLO_WRAP(removexattr, "2.3", with_pointers<0, 1>)
APOLLO_WRAP(lremovexattr, "2.3", with_pointers<0, 1>)
APOLLO_WRAP(fremovexattr, "2.3", with_pointers<1>)

// Sockets, and waiting for files.
APOLLO_WRAP(accept, "2.2.5", with_pointers<1, 2>)
APOLLO_WRAP(accept4, "2.10", with_pointers<1, 2>)
APOLLO_WRAP(bind, "2.2.5", with_pointers<1>)
APOLLO_WRAP(connect, "2.2.5", with_pointers<1>)
APOLLO_WRAP(socketpair, "2.2.5", with_pointers<3>)
APOLLO_WRAP(getsockname, "2.2.5", with_pointers<1, 2>)
APOLLO_WRAP(getpeername, "2.2.5", with_pointers<1, 2>)
APOLLO_WRAP(getsockopt, "2.2.5", with_pointers<3, 4>)
APOLLO_WRAP(setsockopt, "2.2.5", with_pointers<3>)
APOLLO_WRAP(__poll_chk, "2.16", with_pointers<0>)
APOLLO_WRAP(ppoll, "2.4", with_pointers<0, 3>)
APOLLO_WRAP(__ppoll_chk, "2.16", with_pointers<0, 3>)
APOLLO_WRAP(pselect, "2.2.5", with_pointers<1, 2, 3, 5>)
APOLLO_WRAP(eventfd_read, "2.7", with_pointers<1>)
APOLLO_WRAP(epoll_ctl, "2.3.2", with_pointers<3>)
APOLLO_WRAP(epoll_wait, "2.3.2", with_pointers<1>)
APOLLO_WRAP(epoll_pwait, "2.6", with_pointers<1, 4>)
APOLLO_WRAP(epoll_pwait2, "2.35", with_pointers<1, 3, 4>)

// Processes.
APOLLO_WRAP(wait3, "2.2.5", with_pointers<0, 2>)
APOLLO_WRAP(wait4, "2.2.5", with_pointers<1, 3>)
APOLLO_WRAP(waitid, "2.2.5", with_pointers<2>)
APOLLO_WRAP(getrlimit, "2.2.5", with_pointers<1>)
APOLLO_WRAP(getrlimit64, "2.2.5", with_pointers<1>)
APOLLO_WRAP(setrlimit, "2.2.5", with_pointers<1>)
APOLLO_WRAP(setrlimit64, "2.2.5", with_pointers<1>)
APOLLO_WRAP(prlimit, "2.13", with_pointers<2, 3>)
APOLLO_WRAP(prlimit64, "2.13", with_pointers<2, 3>)
APOLLO_WRAP(getgroups, "2.2.5", with_pointers<1>)
APOLLO_WRAP(getresuid, "2.2.5", with_pointers<0, 1, 2>)
APOLLO_WRAP(getresgid, "2.2.5", with_pointers<0, 1, 2>)
APOLLO_WRAP(sysinfo, "2.2.5", with_pointers<0>)
APOLLO_WRAP(mincore, "2.2.5", with_pointers<2>)
APOLLO_WRAP(sched_getaffinity, "2.3.4", with_pointers<2>)
APOLLO_WRAP(sched_setaffinity, "2.3.4", with_pointers<2>)
APOLLO_WRAP(sched_getparam, "2.2.5", with_pointers<1>)
APOLLO_WRAP(sched_setparam, "2.2.5", with_pointers<1>)
APOLLO_WRAP(sched_setscheduler, "2.2.5", with_pointers<2>)
APOLLO_WRAP(sched_rr_get_interval, "2.2.5", with_pointers<1>)
APOLLO_WRAP(shmctl, "2.2.5", with_pointers<2>)
APOLLO_WRAP(semop, "2.2.5", with_pointers<1>)
APOLLO_WRAP(semtimedop, "2.3.3", with_pointers<1, 3>)

// Threads.
APOLLO_WRAP(pthread_getaffinity_np, "2.32", with_pointers<2>)
APOLLO_WRAP(pthread_setaffinity_np, "2.34", with_pointers<2>)
APOLLO_WRAP_NAME(pthread_getname_np, with_pointers<1>)
APOLLO_WRAP_NAME(pthread_setschedparam, with_pointers<2>)
APOLLO_WRAP_NAME(pthread_attr_setstack, keeping<char, 1, 2>)

// The buffers of streams.
APOLLO_WRAP_NAME(setvbuf, keeping<char, 1, 3>)
APOLLO_WRAP_NAME(setbuf, keeping<char[BUFSIZ], 1>)
APOLLO_WRAP(setbuffer, "2.2.5", keeping<char, 1, 2>)

// Signals and clocks.
APOLLO_WRAP(sigaltstack, "2.2.5", with_signal_stack)
APOLLO_WRAP(signalfd, "2.7", with_pointers<1>)
APOLLO_WRAP(sigpending, "2.2.5", with_pointers<0>)
APOLLO_WRAP(sigprocmask, "2.2.5", with_pointers<1, 2>)
APOLLO_WRAP_NAME(pthread_sigmask, with_pointers<1, 2>)
APOLLO_WRAP(sigwait, "2.2.5", with_pointers<0>)
APOLLO_WRAP(sigsuspend, "2.2.5", with_pointers<0>)
APOLLO_WRAP(sigtimedwait, "2.2.5", with_pointers<0, 1, 2>)
APOLLO_WRAP(sigwaitinfo, "2.2.5", with_pointers<0, 1>)
APOLLO_WRAP(clock_gettime, "2.17", with_pointers<1>)
APOLLO_WRAP(clock_getres, "2.17", with_pointers<1>)
APOLLO_WRAP(clock_nanosleep, "2.17", with_pointers<2, 3>)
APOLLO_WRAP(thrd_sleep, "2.28", with_pointers<0, 1>)
APOLLO_WRAP(timer_gettime, "2.34", with_pointers<1>)
APOLLO_WRAP(timer_settime, "2.34", with_pointers<2, 3>)
APOLLO_WRAP(getitimer, "2.2.5", with_pointers<1>)
APOLLO_WRAP(setitimer, "2.2.5", with_pointers<1, 2>)
APOLLO_WRAP(timerfd_gettime, "2.8", with_pointers<1>)
APOLLO_WRAP(timerfd_settime, "2.8", with_pointers<2, 3>)

// Their arguments depend on a command, or lead to further pointers.
APOLLO_WRAP(ioctl, "2.2.5", with_unknown_arguments)
APOLLO_WRAP(fcntl, "2.2.5", with_unknown_arguments)
APOLLO_WRAP(fcntl64, "2.28", with_unknown_arguments)
APOLLO_WRAP(prctl, "2.2.5", with_unknown_arguments)
APOLLO_WRAP(semctl, "2.2.5", with_unknown_arguments)
APOLLO_WRAP(execv, "2.2.5", with_unknown_arguments)
APOLLO_WRAP(execve, "2.2.5", with_unknown_arguments)
APOLLO_WRAP(execvp, "2.2.5", with_unknown_arguments)
APOLLO_WRAP(execvpe, "2.11", with_unknown_arguments)
APOLLO_WRAP(fexecve, "2.2.5", with_unknown_arguments)
APOLLO_WRAP(execveat, "2.34", with_unknown_arguments)
APOLLO_WRAP(posix_spawn, "2.15", with_lists_of_strings)
APOLLO_WRAP(posix_spawnp, "2.15", with_lists_of_strings)
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)

} // namespace apollo::runtime
