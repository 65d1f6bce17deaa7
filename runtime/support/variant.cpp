#include "support/variant.hpp"

#include "support/index_of.hpp"
#include "support/strings.hpp"

#include <tuple>

namespace apollo::runtime {
namespace {

// The defaults have no name.
constexpr std::array<const char *, detail::isa_count> isa_names{"", "avx2",
                                                                "avx512"};
constexpr std::array<const char *, 3> schedule_names{"", "dynamic", "guided"};
constexpr std::array<const char *, 3> code_names{"", "seq", "private"};

/// Each of these sets an attribute that is still at its default.
template <class Enum, std::size_t Count>
bool read_word(std::string_view word,
               const std::array<const char *, Count> &names, Enum &value) {
  const std::size_t index = index_of(names, word);
  if (word.empty() || index == Count || value != Enum{})
    return false;
  value = static_cast<Enum>(index);
  return true;
}

bool read_count(std::string_view word, std::string_view prefix, int &count) {
  if (!starts_with(word, prefix) || count != 0)
    return false;
  count = parsed<int>(word.substr(prefix.size())).value_or(0);
  return count > 0;
}

bool read_attribute(std::string_view word, Variant &variant) {
  switch (variant.kind) {
  case VariantKind::seq:
    return false;
  case VariantKind::simd:
    return read_word(word, isa_names, variant.isa) ||
           (read_word(word, code_names, variant.code) &&
            variant.code != Code::seq);
  case VariantKind::omp:
    return read_word(word, isa_names, variant.isa) ||
           read_word(word, code_names, variant.code) ||
           read_word(word, schedule_names, variant.schedule) ||
           read_count(word, "chunk", variant.chunk) ||
           read_count(word, "threads", variant.threads);
  case VariantKind::offload:
    return read_count(word, "teams", variant.teams) ||
           read_count(word, "threads", variant.threads);
  }
  return false;
}

} // namespace

std::string Variant::name() const {
  std::string text = variant_kind_names[static_cast<std::size_t>(kind)];
  for (const std::string_view word :
       {isa_names[static_cast<std::size_t>(isa)],
        code_names[static_cast<std::size_t>(code)],
        schedule_names[static_cast<std::size_t>(schedule)]})
    if (!word.empty())
      text.append("-").append(word);
  for (const auto &[prefix, count] :
       {std::pair{"-chunk", chunk}, {"-teams", teams}, {"-threads", threads}})
    if (count != 0)
      text.append(prefix).append(std::to_string(count));
  return text;
}

std::optional<Variant> Variant::parse(std::string_view name) {
  Variant variant;
  std::size_t dash = name.find('-');
  if (!read_word(name.substr(0, dash), variant_kind_names, variant.kind))
    return std::nullopt;
  while (dash != std::string_view::npos) {
    name.remove_prefix(dash + 1);
    dash = name.find('-');
    if (!read_attribute(name.substr(0, dash), variant))
      return std::nullopt;
  }
  if (variant.code != Code::lanes && variant.isa != Isa::baseline)
    return std::nullopt;
  return variant;
}

bool Variant::operator==(const Variant &other) const {
  return std::tie(kind, isa, schedule, chunk, teams, threads, code) ==
         std::tie(other.kind, other.isa, other.schedule, other.chunk,
                  other.teams, other.threads, other.code);
}

} // namespace apollo::runtime
