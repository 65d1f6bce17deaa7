#include "support/pins.hpp"

#include "support/messages.hpp"
#include "support/strings.hpp"

#include <fnmatch.h>

#include <algorithm>
#include <array>

namespace apollo::runtime {
namespace {

struct LabelKind {
  std::string_view prefix;
  /// What ends an outer part, which a pattern may leave out.
  std::string_view separator;
};
constexpr std::array<LabelKind, 3> label_kinds{
    {{"file:", "/"}, {"function:", "::"}, {"name:", ""}}};

const LabelKind *kind_of(std::string_view label) {
  for (const LabelKind &kind : label_kinds)
    if (starts_with(label, kind.prefix))
      return &kind;
  return nullptr;
}

bool fits(const std::string &pattern, const std::string &label) {
  const LabelKind *kind = kind_of(pattern);
  if (kind == nullptr || kind != kind_of(label))
    return false;
  const char *glob = &pattern[kind->prefix.size()];
  for (std::size_t at = kind->prefix.size(); fnmatch(glob, &label[at], 0) != 0;
       at += kind->separator.size()) {
    at = label.find(kind->separator, at);
    if (kind->separator.empty() || at == std::string::npos)
      return false;
  }
  return true;
}

/// A comma inside a pattern, as in `function:Grid<3, float>::*`, ends no part.
std::size_t end_of_part(std::string_view rest) {
  const std::size_t equals = kind_of(trimmed(rest)) ? rest.find('=') : 0;
  std::size_t end = rest.find(',');
  while (end < equals && !kind_of(trimmed(rest.substr(end + 1))))
    end = rest.find(',', end + 1);
  return std::min(end, rest.size());
}

/// Returns what is wrong with it, or null.
const char *add_part(std::string_view part, Pins &pins) {
  const std::size_t equals = part.rfind('=');
  const bool has_pattern = equals != std::string_view::npos;
  const std::string pattern(trimmed(part.substr(0, equals)));
  const LabelKind *kind = kind_of(pattern);
  if (has_pattern && (kind == nullptr || pattern == kind->prefix))
    return "a pattern is file:GLOB, function:GLOB or name:GLOB";
  if (!has_pattern && kind != nullptr)
    return "a pattern needs a variant, as in file:eos.cpp=seq";
  const auto variant = Variant::parse(
      lower_case(trimmed(part.substr(has_pattern ? equals + 1 : 0))));
  if (!variant)
    return "expected one of seq, simd, omp, offload, or a full name such as "
           "omp-avx2-dynamic-chunk64-threads4";
  if (has_pattern)
    pins.by_pattern.push_back({pattern, *variant});
  else if (pins.for_others)
    return "only one variant can stand without a pattern";
  else
    pins.for_others = variant;
  return nullptr;
}

} // namespace

bool Pin::picks(const Labels &loop) const {
  return std::any_of(loop.begin(), loop.end(), [&](const std::string &label) {
    return fits(pattern, label);
  });
}

Pins Pins::parse(std::string_view setting) {
  std::string blanked(setting);
  std::replace_if(
      blanked.begin(), blanked.end(),
      [](char letter) { return letter == '\r' || letter == '\n'; }, ' ');
  Pins pins;
  for (std::string_view rest = blanked; !rest.empty();) {
    const std::size_t end = end_of_part(rest);
    const std::string_view part = trimmed(rest.substr(0, end));
    if (const char *fault = part.empty() ? nullptr : add_part(part, pins))
      warn("ignoring APOLLO_VARIANT=" + std::string(part) + ": " + fault);
    rest.remove_prefix(std::min(end + 1, rest.size()));
  }
  return pins;
}

std::optional<Variant> Pins::variant_for(const Labels &loop) const {
  for (const Pin &pin : by_pattern)
    if (pin.picks(loop))
      return pin.variant;
  return for_others;
}

} // namespace apollo::runtime
