// Wraps a function of the C library, so that what it gives the kernel stays on
// the host meanwhile. An unprivileged process is not told of the kernel's
// faults, so the call would fail with EFAULT.
#pragma once

#include "data/residency/residency_mutex.hpp"
#include "heap/heap.hpp"
#include "heap/holds.hpp"
#include "interpose/next_definition.hpp"

#include <apollo/detail/interface.hpp>

#include <array>
#include <cerrno>
#include <cstring>
#include <optional>

namespace apollo::runtime {

/// Every argument and result here fits a register, and there are at most six.
using Word = std::uintptr_t;
/// Variadic, because some of the functions are.
using WrappedFunction = Word(Word, ...);

struct WrappedCall {
  Word run() const {
    const auto [a, b, c, d, e, f] = given;
    return number ? function(*number, a, b, c, d, e, f)
                  : function(a, b, c, d, e, f);
  }

  WrappedFunction *function;
  std::array<Word, 6> given;
  /// If the function is `syscall`.
  std::optional<Word> number = {};
};

// These describe an argument, by its position and those of its sizes.

template <heap::Intent How, class Element, int Pointer, int... Counts>
struct Array {
  static ByteRange bytes(const WrappedCall &call) {
    return ByteRange::at(to_pointer(call.given[Pointer]),
                         (sizeof(Element) * ... * call.given[Counts]));
  }
  static heap::Hold hold(const WrappedCall &call) { return {bytes(call), How}; }
};

template <class Element, int Pointer, int... Counts>
using Reads = Array<heap::Intent::read, Element, Pointer, Counts...>;
template <class Element, int Pointer, int... Counts>
using Writes = Array<heap::Intent::write, Element, Pointer, Counts...>;

/// The start of an argument of any type, which covers the kernel's structs.
template <int Pointer> using Uses = Writes<char[256], Pointer>;

template <int Pointer> struct ReadsString {
  static heap::Hold hold(const WrappedCall &call) {
    const char *text = to_pointer(call.given[Pointer]);
    return {
        ByteRange::at(text, heap::contains(text) ? std::strlen(text) + 1 : 0),
        heap::Intent::read};
  }
};

template <class... Arguments> Word holding(const WrappedCall &call) {
  const std::array holds{Arguments::hold(call)...};
  return call.run();
}

/// If it meets a guard, it is made again with the whole heap on the host.
inline Word with_unknown_arguments(const WrappedCall &call) {
  const int earlier_errno = errno;
  const Word result = call.run();
  // Under the lock it is a driver's call, on pages that have been opened.
  if (static_cast<int>(result) != -1 || errno != EFAULT ||
      ResidencyMutex::is_held_by_this_thread())
    return result;
  errno = earlier_errno;
  const heap::Hold all(heap::everything, heap::Intent::write);
  return call.run();
}

/// Holds the start of each argument, which covers a struct. A call with a
/// longer argument may be made again, so it must have no effect when it fails.
template <int... Pointers> Word with_pointers(const WrappedCall &call) {
  if (ResidencyMutex::is_held_by_this_thread())
    return call.run();
  const std::array holds{Uses<Pointers>::hold(call)...};
  return with_unknown_arguments(call);
}

} // namespace apollo::runtime

// A wrapper is named by a label, as the headers declare it with its own type.
// dlsym is not for a signal handler, so each is looked up at the start.
// NOLINTBEGIN(bugprone-macro-parentheses)
#define APOLLO_WRAPPER(name, label, version, ...)                              \
  namespace {                                                                  \
  NextDefinition<WrappedFunction> next_##name(#name, version);                 \
  [[gnu::constructor]] void find_##name() { next_##name.get(); }               \
  }                                                                            \
  APOLLO_EXPORT Word wrap_##name(Word, Word, Word, Word, Word,                 \
                                 Word) asm(label);                             \
  Word wrap_##name(Word a, Word b, Word c, Word d, Word e, Word f) {           \
    WrappedFunction *next = next_##name.get();                                 \
    return heap::is_in_use() ? __VA_ARGS__({next, {a, b, c, d, e, f}})         \
                             : next(a, b, c, d, e, f);                         \
  }
// NOLINTEND(bugprone-macro-parentheses)

/// Takes every use of the name, so it is only for those of stdio and threads,
/// and for reserved ones.
#define APOLLO_WRAP_NAME(name, ...)                                            \
  APOLLO_WRAPPER(name, #name, nullptr, __VA_ARGS__)

/// Takes only what was linked to that version in glibc for x86-64, and not an
/// application's own `times` or `link`. Each version is in versions.map.
#define APOLLO_WRAP(name, version, ...)                                        \
  APOLLO_WRAPPER(name, "apollo_for_" #name, "GLIBC_" version, __VA_ARGS__)     \
  asm(".symver apollo_for_" #name ", " #name "@GLIBC_" version);
