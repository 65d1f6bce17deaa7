// Holds a buffer in the tracked heap while the kernel reads or writes it. An
// unprivileged process is not told of the kernel's faults, so the call would
// fail with EFAULT. The C library's calls of its own pass no wrapper, so those
// of stdio are wrapped too.
#include "heap/heap.hpp"
#include "heap/holds.hpp"
#include "interpose/next_definition.hpp"

#include <apollo/detail/interface.hpp>

#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/uio.h>

#include <array>
#include <cstdarg>

namespace apollo::runtime {
namespace {

using heap::Intent;

/// Every argument and result here fits a register, and there are at most six.
using Word = std::uintptr_t;
using Function = Word(Word, Word, Word, Word, Word, Word);

NextDefinition<Word(long, ...)> next_syscall("syscall");
[[gnu::constructor]] void find_syscall() { next_syscall.get(); }

struct Call {
  Word run() const {
    const auto [a, b, c, d, e, f] = given;
    return function != nullptr ? function(a, b, c, d, e, f)
                               : next_syscall.get()(number, a, b, c, d, e, f);
  }

  /// Null for a call by number.
  Function *function;
  std::array<Word, 6> given;
  long number = 0;
};

// Each of these takes the positions of the arguments.

template <Intent How, int Buffer, int... Factors>
Word with_buffer(const Call &call) {
  const heap::Hold hold(ByteRange::at(to_pointer(call.given[Buffer]),
                                      (call.given[Factors] * ...)),
                        How);
  return call.run();
}

Word with_parts(const Call &call, Intent how, const iovec *part,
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

template <Intent How> Word with_vector(const Call &call) {
  const auto *parts = reinterpret_cast<iovec *>(to_pointer(call.given[1]));
  return with_parts(call, How, parts,
                    parts != nullptr ? static_cast<unsigned>(call.given[2])
                                     : 0);
}

template <Intent How> Word with_message(const Call &call) {
  const auto *message = reinterpret_cast<msghdr *>(to_pointer(call.given[1]));
  return message != nullptr
             ? with_parts(call, How, message->msg_iov, message->msg_iovlen)
             : call.run();
}

/// Null if the call of that number has no buffer that is known.
auto *wrapper_for(long number) {
  Word (*wrapper)(const Call &) = nullptr;
  if (number == SYS_read || number == SYS_pread64 || number == SYS_recvfrom)
    wrapper = with_buffer<Intent::write, 1, 2>;
  else if (number == SYS_write || number == SYS_pwrite64 ||
           number == SYS_sendto)
    wrapper = with_buffer<Intent::read, 1, 2>;
  else if (number == SYS_readv || number == SYS_preadv || number == SYS_preadv2)
    wrapper = with_vector<Intent::write>;
  else if (number == SYS_writev || number == SYS_pwritev ||
           number == SYS_pwritev2)
    wrapper = with_vector<Intent::read>;
  else if (number == SYS_getrandom)
    wrapper = with_buffer<Intent::write, 0, 1>;
  return wrapper;
}

} // namespace

// They are named by a label, as the headers declare them with their own types.
// dlsym is not for a signal handler, so each is looked up at the start.
// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming,bugprone-macro-parentheses)
#define APOLLO_WRAP(name, ...)                                                 \
  namespace {                                                                  \
  NextDefinition<Function> next_##name(#name);                                 \
  [[gnu::constructor]] void find_##name() { next_##name.get(); }               \
  }                                                                            \
  APOLLO_EXPORT Function wrap_##name asm(#name);                               \
  Word wrap_##name(Word a, Word b, Word c, Word d, Word e, Word f) {           \
    Function *next = next_##name.get();                                        \
    return heap::is_in_use() ? __VA_ARGS__({next, {a, b, c, d, e, f}})         \
                             : next(a, b, c, d, e, f);                         \
  }

APOLLO_WRAP(read, with_buffer<Intent::write, 1, 2>)
APOLLO_WRAP(__read_chk, with_buffer<Intent::write, 1, 2>)
APOLLO_WRAP(pread, with_buffer<Intent::write, 1, 2>)
APOLLO_WRAP(pread64, with_buffer<Intent::write, 1, 2>)
APOLLO_WRAP(__pread_chk, with_buffer<Intent::write, 1, 2>)
APOLLO_WRAP(__pread64_chk, with_buffer<Intent::write, 1, 2>)
APOLLO_WRAP(recv, with_buffer<Intent::write, 1, 2>)
APOLLO_WRAP(__recv_chk, with_buffer<Intent::write, 1, 2>)
APOLLO_WRAP(recvfrom, with_buffer<Intent::write, 1, 2>)
APOLLO_WRAP(__recvfrom_chk, with_buffer<Intent::write, 1, 2>)
APOLLO_WRAP(getrandom, with_buffer<Intent::write, 0, 1>)
APOLLO_WRAP(getentropy, with_buffer<Intent::write, 0, 1>)
APOLLO_WRAP(fread, with_buffer<Intent::write, 0, 1, 2>)
APOLLO_WRAP(fread_unlocked, with_buffer<Intent::write, 0, 1, 2>)
APOLLO_WRAP(__fread_chk, with_buffer<Intent::write, 0, 2, 3>)
APOLLO_WRAP(__fread_unlocked_chk, with_buffer<Intent::write, 0, 2, 3>)
APOLLO_WRAP(readv, with_vector<Intent::write>)
APOLLO_WRAP(preadv, with_vector<Intent::write>)
APOLLO_WRAP(preadv64, with_vector<Intent::write>)
APOLLO_WRAP(preadv2, with_vector<Intent::write>)
APOLLO_WRAP(preadv64v2, with_vector<Intent::write>)
APOLLO_WRAP(recvmsg, with_message<Intent::write>)

APOLLO_WRAP(write, with_buffer<Intent::read, 1, 2>)
APOLLO_WRAP(pwrite, with_buffer<Intent::read, 1, 2>)
APOLLO_WRAP(pwrite64, with_buffer<Intent::read, 1, 2>)
APOLLO_WRAP(send, with_buffer<Intent::read, 1, 2>)
APOLLO_WRAP(sendto, with_buffer<Intent::read, 1, 2>)
APOLLO_WRAP(fwrite, with_buffer<Intent::read, 0, 1, 2>)
APOLLO_WRAP(fwrite_unlocked, with_buffer<Intent::read, 0, 1, 2>)
APOLLO_WRAP(writev, with_vector<Intent::read>)
APOLLO_WRAP(pwritev, with_vector<Intent::read>)
APOLLO_WRAP(pwritev64, with_vector<Intent::read>)
APOLLO_WRAP(pwritev2, with_vector<Intent::read>)
APOLLO_WRAP(pwritev64v2, with_vector<Intent::read>)
APOLLO_WRAP(sendmsg, with_message<Intent::read>)
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming,bugprone-macro-parentheses)

// Like the C library's, it takes six arguments whether or not it was given
// them.
APOLLO_EXPORT Word wrap_syscall(long number, ...) asm("syscall");
Word wrap_syscall(long number, ...) {
  Call call{nullptr, {}, number};
  std::va_list arguments;
  va_start(arguments, number);
  for (Word &argument : call.given)
    argument = va_arg(arguments, Word);
  va_end(arguments);
  auto *wrapper = heap::is_in_use() ? wrapper_for(number) : nullptr;
  return wrapper != nullptr ? wrapper(call) : call.run();
}

} // namespace apollo::runtime
