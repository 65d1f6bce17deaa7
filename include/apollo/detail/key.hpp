// Gives each kernel a name that appended text can spell, and gets the kernel's
// closure type back from that name.
#pragma once

#include <cstdint>
#include <type_traits>

#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Wunneeded-internal-declaration"
#pragma clang diagnostic ignored "-Wunused-function"

namespace apollo::detail {

/// Leaves out the folders in "(lambda at dir/file.cpp:3:7)", so that a
/// rewritten file does not depend on how its include paths were spelled.
constexpr std::uint32_t hash_without_folders(const char *text) {
  constexpr std::uint32_t fnv_basis = 2166136261U;
  constexpr std::uint32_t fnv_prime = 16777619U;
  std::uint32_t hash = fnv_basis;
  std::uint32_t before_path = hash;
  for (; *text != '\0'; ++text) {
    if (*text == '(')
      before_path = hash;
    hash = (hash ^ static_cast<unsigned char>(*text)) * fnv_prime;
    if (*text == '/')
      hash = before_path;
    if (text[0] == ' ' && text[1] == 'a' && text[2] == 't' && text[3] == ' ') {
      text += 3;
      hash = before_path;
    }
  }
  return hash;
}

/// Lambdas in f<1> and f<2> print alike, as do two in one macro.
template <class Kernel> constexpr std::uint32_t site_of() {
  return hash_without_folders(__PRETTY_FUNCTION__);
}

// Keys mean something only within one translation unit.
namespace {

/// The plugin sets the value from the kernel's type, when this is instantiated.
template <class Kernel> struct Identity {
  enum : std::uint64_t { value = 0 }; // NOLINT(performance-enum-size)
};

template <std::uint64_t Value> struct Key {
  friend auto kernel_of(Key);
};

template <class BoundKey, class Kernel> struct Binding {
  using Key = BoundKey;
  friend auto kernel_of(BoundKey) { return Kernel{}; }
};

/// Stock Clang can tell kernels that print alike only by the order in which it
/// meets them. `Number` is the site and then that ordinal.
template <std::uint64_t Number> struct Ordinal {
  friend auto is_taken(Ordinal);
};

template <std::uint64_t Number, class Kernel> struct TakenOrdinal {
  static constexpr std::uint64_t number = Number;
  friend auto is_taken(Ordinal<Number>) { return true; }
};

/// Takes the first free number. Those below `First` are taken. `Step` doubles
/// and halves, because a template can have more instances than Clang has depth.
template <class Kernel,
          std::uint64_t First = std::uint64_t{site_of<Kernel>()} << 32U,
          unsigned Step = 1, class = void>
struct NextOrdinal : std::conditional_t<Step == 1, TakenOrdinal<First, Kernel>,
                                        NextOrdinal<Kernel, First, Step / 2>> {
};

template <class Kernel, std::uint64_t First, unsigned Step>
struct NextOrdinal<Kernel, First, Step,
                   std::void_t<decltype(is_taken(Ordinal<First + Step - 1>{}))>>
    : NextOrdinal<Kernel, First + Step, 2 * Step> {};

/// A rewritten file lists its own. Any other has no plan.
template <std::uint64_t Number> constexpr std::uint64_t key_of_ordinal = Number;

/// The compiler finds a file's kernels by listing these specialisations.
template <class Kernel, std::uint64_t Number = NextOrdinal<Kernel>::number,
          std::uint64_t Value = Identity<Kernel>::value>
struct BindKey
    : Binding<Key<Value != 0 ? Value : key_of_ordinal<Number>>, Kernel> {};

/// `Deferred` postpones the look-up until the key has been bound.
template <class BoundKey, class Deferred>
using KernelOf =
    decltype(kernel_of(std::conditional_t<true, BoundKey, Deferred>{}));

} // namespace
} // namespace apollo::detail

#pragma clang diagnostic pop
