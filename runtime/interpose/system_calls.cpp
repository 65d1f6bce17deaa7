// The calls that move a buffer, and `syscall`. The C library's calls of its own
// pass no wrapper, so those of stdio are wrapped too.
#include "interpose/wrapped_call.hpp"

#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/uio.h>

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
  if (message == nullptr)
    return call.run();
  const heap::Hold name(ByteRange::at(message->msg_name, message->msg_namelen),
                        How);
  const heap::Hold control(
      ByteRange::at(message->msg_control, message->msg_controllen), How);
  return with_list(call, How, message->msg_iov, message->msg_iovlen);
}

constexpr auto receives_from = holding<Writes<char, 1, 2>, Uses<4>, Uses<5>>;
constexpr auto sends_to = holding<Reads<char, 1, 2>, Uses<4>>;

Word call_by_number(const WrappedCall &call, long number) {
  switch (number) {
  case SYS_read:
  case SYS_pread64:
    return holding<Writes<char, 1, 2>>(call);
  case SYS_recvfrom:
    return receives_from(call);
  case SYS_write:
  case SYS_pwrite64:
    return holding<Reads<char, 1, 2>>(call);
  case SYS_sendto:
    return sends_to(call);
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
  // These have had their effect when they fail.
  case SYS_accept:
  case SYS_accept4:
  case SYS_rt_sigaction:
  case SYS_rt_sigprocmask:
  case SYS_setitimer:
    return with_pointers<1, 2>(call);
  case SYS_wait4:
  case SYS_splice:
  case SYS_copy_file_range:
    return with_pointers<1, 3>(call);
  case SYS_waitid:
    return with_pointers<2, 4>(call);
  case SYS_rt_sigtimedwait:
    return with_pointers<1>(call);
  case SYS_sendfile:
    return with_pointers<2>(call);
  case SYS_prlimit64:
  case SYS_timer_settime:
  case SYS_timerfd_settime:
    return with_pointers<2, 3>(call);
  default:
    return with_unknown_arguments(call);
  }
}

} // namespace

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming)
APOLLO_WRAP(read, "2.2.5", holding<Writes<char, 1, 2>>)
APOLLO_WRAP_NAME(__read_chk, holding<Writes<char, 1, 2>>)
APOLLO_WRAP(pread, "2.2.5", holding<Writes<char, 1, 2>>)
APOLLO_WRAP(pread64, "2.2.5", holding<Writes<char, 1, 2>>)
APOLLO_WRAP_NAME(__pread_chk, holding<Writes<char, 1, 2>>)
APOLLO_WRAP_NAME(__pread64_chk, holding<Writes<char, 1, 2>>)
APOLLO_WRAP(recv, "2.2.5", holding<Writes<char, 1, 2>>)
APOLLO_WRAP(__recv_chk, "2.4", holding<Writes<char, 1, 2>>)
APOLLO_WRAP(recvfrom, "2.2.5", receives_from)
APOLLO_WRAP(getrandom, "2.25", holding<Writes<char, 0, 1>>)
APOLLO_WRAP(arc4random_buf, "2.36", holding<Writes<char, 0, 1>>)
APOLLO_WRAP(getentropy, "2.25", holding<Writes<char, 0, 1>>)
APOLLO_WRAP_NAME(fread, holding<Writes<char, 0, 1, 2>>)
APOLLO_WRAP_NAME(fread_unlocked, holding<Writes<char, 0, 1, 2>>)
APOLLO_WRAP_NAME(__fread_chk, holding<Writes<char, 0, 2, 3>>)
APOLLO_WRAP_NAME(__fread_unlocked_chk, holding<Writes<char, 0, 2, 3>>)
APOLLO_WRAP(readv, "2.2.5", with_vector<Intent::write>)
APOLLO_WRAP(preadv, "2.10", with_vector<Intent::write>)
APOLLO_WRAP(preadv64, "2.10", with_vector<Intent::write>)
APOLLO_WRAP(preadv2, "2.26", with_vector<Intent::write>)
APOLLO_WRAP(preadv64v2, "2.26", with_vector<Intent::write>)
APOLLO_WRAP(recvmsg, "2.2.5", with_message<Intent::write>)

APOLLO_WRAP(write, "2.2.5", holding<Reads<char, 1, 2>>)
APOLLO_WRAP(pwrite, "2.2.5", holding<Reads<char, 1, 2>>)
APOLLO_WRAP(pwrite64, "2.2.5", holding<Reads<char, 1, 2>>)
APOLLO_WRAP(send, "2.2.5", holding<Reads<char, 1, 2>>)
APOLLO_WRAP(sendto, "2.2.5", sends_to)
APOLLO_WRAP_NAME(fwrite, holding<Reads<char, 0, 1, 2>>)
APOLLO_WRAP_NAME(fwrite_unlocked, holding<Reads<char, 0, 1, 2>>)
APOLLO_WRAP(writev, "2.2.5", with_vector<Intent::read>)
APOLLO_WRAP(pwritev, "2.10", with_vector<Intent::read>)
APOLLO_WRAP(pwritev64, "2.10", with_vector<Intent::read>)
APOLLO_WRAP(pwritev2, "2.26", with_vector<Intent::read>)
APOLLO_WRAP(pwritev64v2, "2.26", with_vector<Intent::read>)
APOLLO_WRAP(sendmsg, "2.2.5", with_message<Intent::read>)

APOLLO_WRAP(mlock, "2.2.5", holding<Writes<char, 0, 1>>)
APOLLO_WRAP(mlock2, "2.27", holding<Writes<char, 0, 1>>)
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)

[[noreturn]] void report_overflow() asm("__chk_fail");

// It has one argument more than a wrapper passes on.
APOLLO_EXPORT Word wrap_checked_recvfrom(Word, Word, Word, Word, Word, Word,
                                         Word) asm("__recvfrom_chk");
Word wrap_checked_recvfrom(Word file, Word buffer, Word size, Word room,
                           Word flags, Word address, Word address_size) {
  if (size > room)
    report_overflow();
  return wrap_recvfrom(file, buffer, size, flags, address, address_size);
}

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
