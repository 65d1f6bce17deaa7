#include "Driver/Options.h"

#include "llvm/ADT/StringSwitch.h"

#include <array>

using namespace llvm;

namespace apollo {
namespace {

struct Option {
  llvm::StringLiteral Name;
  llvm::StringLiteral Usage;
  bool (*Parse)(StringRef Value, Options &Into);
};

bool addPattern(StringRef Value, std::vector<Label> &Patterns) {
  const std::optional<Label> Pattern = parsePattern(Value);
  if (Pattern)
    Patterns.push_back(*Pattern);
  return Pattern.has_value();
}

constexpr std::array<Option, 5> Table{{
    {"remarks", "remarks[=all|refusals|none]",
     [](StringRef Value, Options &Into) {
       const auto Shown = StringSwitch<std::optional<Remarks>>(Value)
                              .Case("", Remarks::All)
                              .Case("all", Remarks::All)
                              .Case("refusals", Remarks::Refusals)
                              .Case("none", Remarks::None)
                              .Default(std::nullopt);
       Into.Shown = Shown.value_or(Into.Shown);
       return Shown.has_value();
     }},
    {"save-rewritten", "save-rewritten[=FILE|FOLDER]",
     [](StringRef Value, Options &Into) {
       Into.SaveTo = Value.str();
       return true;
     }},
    {"exclude", "exclude=file|function|name:GLOB",
     [](StringRef Value, Options &Into) {
       return addPattern(Value, Into.Filter.Excluded);
     }},
    {"include", "include=file|function|name:GLOB",
     [](StringRef Value, Options &Into) {
       return addPattern(Value, Into.Filter.Included);
     }},
    {"openmp", "openmp",
     [](StringRef Value, Options &Into) {
       Into.TunesOpenMP = true;
       return Value.empty();
     }},
}};

} // namespace

Error parseOption(StringRef Argument, Options &Into) {
  const auto [Name, Value] = Argument.split('=');
  std::string Known;
  for (const Option &Entry : Table) {
    if (Entry.Name == Name && Entry.Parse(Value, Into))
      return Error::success();
    Known += (Known.empty() ? "" : " or ") + Entry.Usage.str();
  }
  return createStringError("invalid Apollo option '" + Argument +
                           "': expected " + Known);
}

} // namespace apollo
