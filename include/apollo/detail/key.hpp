// Gives each kernel a name that appended text can spell, and gets the kernel's
// closure type back from that name.
//
// A key is a hash of how Clang prints the kernel's type, and an ordinal among
// the kernels that print alike: f<1> and f<2>, or two lambdas in one macro.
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

template <class Kernel> constexpr std::uint32_t site_of() {
  return hash_without_folders(__PRETTY_FUNCTION__);
}

// Keys mean something only within one translation unit.
namespace {

template <std::uint32_t Site, unsigned Ordinal> struct Key {
  friend auto kernel_of(Key);
};

/// The compiler finds a file's kernels by listing these specialisations.
template <class BoundKey, class Kernel> struct Binding {
  using Key = BoundKey;
  friend auto kernel_of(BoundKey) { return Kernel{}; }
};

/// Takes the first free ordinal. Those below `First` are bound. `Step` doubles
/// and halves, because a template can have more instances than Clang has depth.
template <class Kernel, std::uint32_t Site = site_of<Kernel>(),
          unsigned First = 0, unsigned Step = 1, class = void>
struct BindFreeKey
    : std::conditional_t<Step == 1, Binding<Key<Site, First>, Kernel>,
                         BindFreeKey<Kernel, Site, First, Step / 2>> {};

template <class Kernel, std::uint32_t Site, unsigned First, unsigned Step>
struct BindFreeKey<
    Kernel, Site, First, Step,
    std::void_t<decltype(kernel_of(Key<Site, First + Step - 1>{}))>>
    : BindFreeKey<Kernel, Site, First + Step, 2 * Step> {};

/// `Deferred` postpones the look-up until the key has been bound.
template <class BoundKey, class Deferred>
using KernelOf =
    decltype(kernel_of(std::conditional_t<true, BoundKey, Deferred>{}));

} // namespace
} // namespace apollo::detail

#pragma clang diagnostic pop
