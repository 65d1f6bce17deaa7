#include "Emit/Census.h"

#include "Emit/Identifiers.h"
#include "Emit/Report.h"
#include "IR/LibraryFunctions.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/xxhash.h"

#include <set>

using namespace llvm;

namespace apollo {
namespace {

// These run before and after the constructors and destructors that might
// launch.
constexpr const char *Form = R"(
namespace apollo::detail {{
inline namespace v{0} {{
[[gnu::visibility("default")]] void register_loop(
    bool is_tuned, unsigned long long timer, const char *loop_id, const char *location,
    const char *function, const char *labels, const char *why_left, const char *why_scalar,
    const char *why_on_host);
[[gnu::visibility("default")]] void count_launches_before_unloading();
}
[[gnu::constructor(101), clang::optnone]] static void register_loops() {{{1}
}
[[gnu::destructor(101)]] static void unload_loops() {{ count_launches_before_unloading(); }
} // namespace apollo::detail
)";

std::string textOf(const Refusal &Why) {
  return (Why.Stack.empty() ? "" : Why.Stack.front().str() + ": ") +
         Why.Reason + "; " + Why.Fix;
}

std::string whyLeft(const KernelPlan &Plan) {
  if (Plan.NotTuned.empty())
    return conditionOf(Plan);
  return Plan.Refusals.empty() ? Plan.NotTuned : textOf(Plan.Refusals.front());
}

std::string whyScalar(const KernelPlan &Plan) {
  const auto &Why = Plan.Data.Race ? Plan.Data.Race : Plan.Data.LaneObstacle;
  return Plan.NotTuned.empty() && Why ? textOf(*Why) : "";
}

std::string whyOnHost(const KernelPlan &Plan, Devices Target) {
  return Target == Devices::None || !Plan.NotTuned.empty() || Plan.Data.Race ||
                 Plan.Refusals.empty()
             ? ""
             : textOf(Plan.Refusals.front());
}

std::string registrationOf(const KernelPlan &Plan, Devices Target) {
  std::set<std::string> Labels;
  for (const Label &Each : Plan.Labels)
    Labels.insert(Each.str());
  std::string Call = formatv(
      "\n  register_loop({0}, {1:x16}",
      Plan.NotTuned.empty() ? testCertificates(Plan) : "false", Plan.Timer);
  for (const std::string &Text :
       {Plan.LoopId, Plan.Location.str(), functionAndNameOf(Plan),
        join(Labels, "\n"), whyLeft(Plan), whyScalar(Plan),
        whyOnHost(Plan, Target)})
    Call += (Text.empty() ? ", " : ",\n      ") + quote(Text);
  return Call + ");";
}

std::string nameOfCertificate(StringRef Symbol) {
  return formatv("certificate_{0:x-}", xxh3_64bits(Symbol));
}

} // namespace

std::string censusOf(const FilePlan &File, int InterfaceVersion) {
  std::string Calls;
  for (const KernelPlan &Plan : listedOf(File.Kernels))
    if (Plan.Contract.Runs == Policy::Tuned)
      Calls += registrationOf(Plan, File.Target);
  return Calls.empty() ? "" : formatv(Form, InterfaceVersion, Calls).str();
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
  return Source.contains("clang::optnone]] static void register_loops() {");
}

} // namespace apollo
