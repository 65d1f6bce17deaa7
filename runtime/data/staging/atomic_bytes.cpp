#include "data/staging/atomic_bytes.hpp"

#include <algorithm>
#include <cstring>
#include <map>
#include <optional>
#include <utility>

namespace apollo::runtime {
namespace {

constexpr std::size_t widest_atomic = 8;

using AtomicKind = std::pair<AtomicUse, std::size_t>;

AtomicKind atomic_kind_of(const Input &input) {
  return {input.atomics, static_cast<std::size_t>(input.atomic_size)};
}

/// A launch does not record which input a loaded pointer came from.
AtomicKind atomic_kind_of_loaded(const Description &description) {
  std::optional<AtomicKind> common;
  for (const auto &[use, array] : description.unbounded) {
    const Input &input = description.inputs[array];
    const AtomicKind kind = atomic_kind_of(input);
    if (!input.is_indirect ||
        (use == Use::read && kind.first == AtomicUse::none))
      continue;
    common = !common || common == kind
                 ? kind
                 : AtomicKind{AtomicUse::other,
                              std::max(common->second, kind.second)};
  }
  return common.value_or(AtomicKind{});
}

template <class Word, class Number>
Word with_change(Word now, Word before, Word after) {
  const auto value = [](Word bits) {
    Number number;
    std::memcpy(&number, &bits, sizeof(bits));
    return number;
  };
  const Number sum = value(now) + (value(after) - value(before));
  std::memcpy(&now, &sum, sizeof(now));
  return now;
}

/// `Real` is the floating-point type of its size, if there is one.
template <class Word, class Real = Word>
bool merge_word(AtomicUse how, char *host, const char *old_bytes,
                const char *new_bytes) {
  Word before;
  Word after;
  std::memcpy(&before, old_bytes, sizeof(Word));
  std::memcpy(&after, new_bytes, sizeof(Word));
  if (before == after)
    return true;
  Word now = before;
  Word next = after;
  while (!__atomic_compare_exchange_n(reinterpret_cast<Word *>(host), &now,
                                      next, false, __ATOMIC_SEQ_CST,
                                      __ATOMIC_SEQ_CST)) {
    if (how == AtomicUse::other)
      return false;
    next = how == AtomicUse::add ? with_change<Word, Word>(now, before, after)
                                 : with_change<Word, Real>(now, before, after);
  }
  return true;
}

auto merger_of_width(std::size_t width) {
  if (width == 8)
    return merge_word<std::uint64_t, double>;
  if (width == 4)
    return merge_word<std::uint32_t, float>;
  return width == 2 ? merge_word<std::uint16_t> : merge_word<std::uint8_t>;
}

} // namespace

bool AtomicBytes::merge(ByteRange host, const char *before,
                        const char *after) const {
  for (std::size_t done = 0; done < host.size();) {
    const std::uintptr_t at = host.begin + done;
    // Where sizes are mixed, a smaller element may come first or last.
    std::size_t width = std::min(size, widest_atomic);
    while ((at & (width - 1)) != 0 || at + width > host.end)
      width /= 2;
    if (!merger_of_width(width)(width == size ? how : AtomicUse::other,
                                to_pointer(at), before + done, after + done))
      return false;
    done += width;
  }
  return true;
}

std::vector<AtomicBytes> find_atomic_bytes(const Description &description,
                                           const LaunchData &data) {
  if (!description.has_atomics)
    return {};
  const AtomicKind of_loaded = atomic_kind_of_loaded(description);
  std::map<AtomicKind, std::vector<ByteRange>> by_kind;
  for (const AccessRange &access : data.accesses) {
    if (access.array == data.list_array())
      continue;
    const AtomicKind kind =
        access.array < data.list_array()
            ? atomic_kind_of(description.inputs[access.array])
            : of_loaded;
    // An atomic load, too, would miss what the host stores meanwhile.
    if (access.use != Use::read || kind.first == AtomicUse::other)
      by_kind[kind].push_back(access.bytes);
  }

  std::vector<AtomicBytes> found;
  ByteRanges seen;
  AtomicBytes mixed{AtomicUse::other, 1, {}};
  for (auto &[kind, parts] : by_kind) {
    const ByteRanges bytes(std::move(parts));
    mixed.bytes.add(bytes & seen);
    mixed.size = std::max(mixed.size, kind.second);
    seen.add(bytes);
    if (kind.first != AtomicUse::none)
      found.push_back({kind.first, kind.second, bytes});
  }
  for (AtomicBytes &one : found)
    one.bytes = one.bytes - mixed.bytes;
  found.push_back(std::move(mixed));
  return found;
}

} // namespace apollo::runtime
