// The calls that move a buffer, and those that may do anything. The C library's
// calls of its own pass no wrapper, so those of stdio are wrapped too.
#include "data/residency/residency_mutex.hpp"
#include "interpose/wrapped_call.hpp"

#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/uio.h>

#include <cerrno>
#include <cstdarg>

namespace apollo::runtime {
namespace {

using heap::Intent;

NextDefinition<WrappedFunction> next_syscall("syscall");
[[gnu::constructor]] void find_syscall() { next_syscall.get(); }

Word with_parts(const WrappedCall &call, Intent how, const iovec *part,
                std::size_t count) {
  constexpr std::size_t most_parts = 1024;
  while (count != 0 && count <= most_parts && !heap::contains(part->iov_base)) {
    ++part;
    --count;
  }
  if (count == 0 || count > most_parts)
    return call.run();
  const heap::Hold hold(ByteRange::at(part->iov_base, part->iov_len), how);
  return with_parts(call, how, part + 1, count - 1);
}

Word with_list(const WrappedCall &call, Intent how, const iovec *parts,
               std::size_t count) {
  const heap::Hold list(ByteRange::at(parts, count * sizeof(iovec)),
                        Intent::read);
  return with_parts(call, how, parts, parts != nullptr ? count : 0);
}

template <Intent How> Word with_vector(const WrappedCall &call) {
  return with_list(call, How,
                   reinterpret_cast<iovec *>(to_pointer(call.given[1])),
                   static_cast<unsigned>(call.given[2]));
}

template <Intent How> Word with_message(const WrappedCall &call) {
  const heap::Hold header = Array<How, msghdr, 1>::hold(call);
  const auto *message = reinterpret_cast<msghdr *>(to_pointer(call.given[1]));
  return message != nullptr
             ? with_list(call, How, message->msg_iov, message->msg_iovlen)
             : call.run();
}

/// If it meets a guard, it is made again with the whole heap on the host.
Word with_unknown_arguments(const WrappedCall &call) {
  const int earlier_errno = errno;
  const Word result = call.run();
  // Under the lock it is a driver's call, on pages that have been opened.
  if (static_cast<int>(result) != -1 || errno != EFAULT ||
      ResidencyMutex::is_held_by_this_thread())
    return result;
  errno = earlier_errno;
  const heap::Hold all(heap::everything, Intent::write);
  return call.run();
}

Word call_by_number(const WrappedCall &call, long number) {
  switch (number) {
  case SYS_read:
  case SYS_pread64:
  case SYS_recvfrom:
    return holding<Writes<char, 1, 2>>(call);
  case SYS_write:
  case SYS_pwrite64:
  case SYS_sendto:
    return holding<Reads<char, 1, 2>>(call);
  case SYS_readv:
  case SYS_preadv:
  case SYS_preadv2:
    return with_vector<Intent::write>(call);
  case SYS_writev:
  case SYS_pwritev:
  case SYS_pwritev2:
    return with_vector<Intent::read>(call);
  case SYS_getrandom:
    return holding<Writes<char, 0, 1>>(call);
  case SYS_futex:
    return holding<Writes<int, 0>>(call);
  default:
    return with_unknown_arguments(call);
  }
}

} // namespace

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming)
APOLLO_WRAP(read, holding<Writes<char, 1, 2>>)
APOLLO_WRAP(__read_chk, holding<Writes<char, 1, 2>>)
APOLLO_WRAP(pread, holding<Writes<char, 1, 2>>)
APOLLO_WRAP(pread64, holding<Writes<char, 1, 2>>)
APOLLO_WRAP(__pread_chk, holding<Writes<char, 1, 2>>)
APOLLO_WRAP(__pread64_chk, holding<Writes<char, 1, 2>>)
APOLLO_WRAP(recv, holding<Writes<char, 1, 2>>)
APOLLO_WRAP(__recv_chk, holding<Writes<char, 1, 2>>)
APOLLO_WRAP(recvfrom, holding<Writes<char, 1, 2>>)
APOLLO_WRAP(__recvfrom_chk, holding<Writes<char, 1, 2>>)
APOLLO_WRAP(getrandom, holding<Writes<char, 0, 1>>)
APOLLO_WRAP(getentropy, holding<Writes<char, 0, 1>>)
APOLLO_WRAP(fread, holding<Writes<char, 0, 1, 2>>)
APOLLO_WRAP(fread_unlocked, holding<Writes<char, 0, 1, 2>>)
APOLLO_WRAP(__fread_chk, holding<Writes<char, 0, 2, 3>>)
APOLLO_WRAP(__fread_unlocked_chk, holding<Writes<char, 0, 2, 3>>)
APOLLO_WRAP(readv, with_vector<Intent::write>)
APOLLO_WRAP(preadv, with_vector<Intent::write>)
APOLLO_WRAP(preadv64, with_vector<Intent::write>)
APOLLO_WRAP(preadv2, with_vector<Intent::write>)
APOLLO_WRAP(preadv64v2, with_vector<Intent::write>)
APOLLO_WRAP(recvmsg, with_message<Intent::write>)

APOLLO_WRAP(write, holding<Reads<char, 1, 2>>)
APOLLO_WRAP(pwrite, holding<Reads<char, 1, 2>>)
APOLLO_WRAP(pwrite64, holding<Reads<char, 1, 2>>)
APOLLO_WRAP(send, holding<Reads<char, 1, 2>>)
APOLLO_WRAP(sendto, holding<Reads<char, 1, 2>>)
APOLLO_WRAP(fwrite, holding<Reads<char, 0, 1, 2>>)
APOLLO_WRAP(fwrite_unlocked, holding<Reads<char, 0, 1, 2>>)
APOLLO_WRAP(writev, with_vector<Intent::read>)
APOLLO_WRAP(pwritev, with_vector<Intent::read>)
APOLLO_WRAP(pwritev64, with_vector<Intent::read>)
APOLLO_WRAP(pwritev2, with_vector<Intent::read>)
APOLLO_WRAP(pwritev64v2, with_vector<Intent::read>)
APOLLO_WRAP(sendmsg, with_message<Intent::read>)

APOLLO_WRAP(mlock, holding<Writes<char, 0, 1>>)
APOLLO_WRAP(mlock2, holding<Writes<char, 0, 1>>)
APOLLO_WRAP(ioctl, with_unknown_arguments)
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)

// Like the C library's, it takes six arguments whether or not it was given
// them.
APOLLO_EXPORT Word wrap_syscall(long number, ...) asm("syscall");
Word wrap_syscall(long number, ...) {
  WrappedCall call{next_syscall.get(), {}, number};
  std::va_list arguments;
  va_start(arguments, number);
  for (Word &argument : call.given)
    argument = va_arg(arguments, Word);
  va_end(arguments);
  return heap::is_in_use() ? call_by_number(call, number) : call.run();
}

} // namespace apollo::runtime
