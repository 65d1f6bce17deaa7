#include "Support/LoopFilter.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/GlobPattern.h"

#include <array>

using namespace llvm;

namespace apollo {
namespace {

constexpr std::array<llvm::StringLiteral, 3> KindNames{"file", "function",
                                                       "name"};

/// A file may be named without its outer folders, and a function without its
/// outer scopes.
bool fits(const Label &Pattern, const Label &Given) {
  if (Pattern.Is != Given.Is)
    return false;
  const GlobPattern Glob = cantFail(GlobPattern::create(Pattern.Text));
  if (Given.Is == Label::Kind::Name)
    return Glob.match(Given.Text);
  for (StringRef Rest = Given.Text; !Rest.empty();
       Rest = Rest.split(Given.Is == Label::Kind::File ? "/" : "::").second)
    if (Glob.match(Rest))
      return true;
  return false;
}

const Label *firstFit(ArrayRef<Label> Patterns, ArrayRef<Label> Loop) {
  for (const Label &Pattern : Patterns)
    for (const Label &Given : Loop)
      if (fits(Pattern, Given))
        return &Pattern;
  return nullptr;
}

} // namespace

std::string Label::str() const {
  return KindNames[static_cast<std::size_t>(Is)].str() + ":" + Text;
}

std::optional<Label> parsePattern(StringRef Pattern) {
  const auto [Kind, Glob] = Pattern.split(':');
  const auto *Known = find(KindNames, Kind);
  if (Known == KindNames.end() || Glob.empty() ||
      errorToBool(GlobPattern::create(Glob).takeError()))
    return std::nullopt;
  return Label{static_cast<Label::Kind>(Known - KindNames.begin()), Glob.str()};
}

bool LoopFilter::usesNames() const {
  return any_of(
      concat<const Label>(Included, Excluded),
      [](const Label &Pattern) { return Pattern.Is == Label::Kind::Name; });
}

std::string LoopFilter::whyNot(ArrayRef<Label> Loop) const {
  if (const Label *Pattern = firstFit(Excluded, Loop))
    return "it is excluded by " + Pattern->str();
  if (!Included.empty() && firstFit(Included, Loop) == nullptr)
    return "it is not among those included";
  return "";
}

} // namespace apollo
