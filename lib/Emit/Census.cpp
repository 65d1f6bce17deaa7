#include "Emit/Census.h"

#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/xxhash.h"

#include <set>

using namespace llvm;

namespace apollo {
namespace {

constexpr const char *Form = R"(
namespace apollo::detail {{
inline namespace v{0} {{
[[gnu::visibility("default")]] bool register_loops(const unsigned long long *, unsigned, unsigned);
}
static const unsigned long long places_of_loops[] = {{{1}};
static const bool are_loops_registered = register_loops(places_of_loops, {2}, {3});
} // namespace apollo::detail
)";

} // namespace

std::string censusOf(const std::vector<KernelPlan> &Kernels,
                     int InterfaceVersion) {
  std::set<std::uint64_t> Tuned;
  std::set<std::uint64_t> Left;
  for (const KernelPlan &Plan : listedOf(Kernels))
    if (Plan.Contract.Runs == Policy::Tuned)
      (Plan.NotTuned.empty() ? Tuned : Left)
          .insert(xxh3_64bits(Plan.Location.str()));
  std::string Places;
  for (const std::uint64_t Place : concat<const std::uint64_t>(Tuned, Left))
    Places += formatv("\n    {0:x16},", Place);
  return Places.empty() ? ""
                        : formatv(Form, InterfaceVersion, Places, Tuned.size(),
                                  Left.size())
                              .str();
}

bool hasCensus(StringRef Source) {
  return Source.contains("= register_loops(places_of_loops, ");
}

} // namespace apollo
