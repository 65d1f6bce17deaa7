#include "Emit/Census.h"

#include "Emit/Identifiers.h"
#include "IR/LibraryFunctions.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/xxhash.h"

#include <set>

using namespace llvm;

namespace apollo {
namespace {

constexpr const char *Form = R"(
namespace apollo::detail {{
inline namespace v{0} {{
[[gnu::visibility("default")]] bool register_loop(unsigned long long place, bool is_tuned);
}
static const bool are_loops_registered ={1};
} // namespace apollo::detail
)";

std::string nameOfCertificate(StringRef Symbol) {
  return formatv("certificate_{0:x-}", xxh3_64bits(Symbol));
}

} // namespace

std::string censusOf(const std::vector<KernelPlan> &Kernels,
                     int InterfaceVersion) {
  std::set<std::string> Calls;
  for (const KernelPlan &Plan : listedOf(Kernels))
    if (Plan.Contract.Runs == Policy::Tuned)
      Calls.insert(formatv(
          "\n    register_loop({0:x16}, {1})", xxh3_64bits(Plan.Location.str()),
          Plan.NotTuned.empty() ? testCertificates(Plan) : "false"));
  return Calls.empty()
             ? ""
             : formatv(Form, InterfaceVersion, join(Calls, " &&")).str();
}

std::string declareCertificates(const std::vector<KernelPlan> &Kernels) {
  std::set<StringRef> Symbols;
  for (const KernelPlan &Plan : Kernels)
    if (Plan.NotTuned.empty())
      Symbols.insert(Plan.Data.UnseenCallees.begin(),
                     Plan.Data.UnseenCallees.end());
  std::string Text;
  for (const StringRef Symbol : Symbols)
    Text +=
        formatv("[[gnu::weak, gnu::visibility(\"hidden\")]] extern const char "
                "{0} __asm__({1});\n",
                nameOfCertificate(Symbol), quote(certificateOf(Symbol)));
  return Text;
}

std::string testCertificates(const KernelPlan &Plan) {
  std::vector<std::string> Tests;
  Tests.reserve(Plan.Data.UnseenCallees.size());
  for (const StringRef Symbol : Plan.Data.UnseenCallees)
    Tests.push_back("&" + nameOfCertificate(Symbol) + " != nullptr");
  return Tests.empty() ? "true" : join(Tests, " && ");
}

bool hasCensus(StringRef Source) {
  return Source.contains("static const bool are_loops_registered =");
}

} // namespace apollo
