#include "IR/LibraryFunctions.h"

#include "IR/Inline.h"
#include "IR/Marks.h"

#include "llvm/ADT/StringSet.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace apollo {
namespace {

bool isOtherMathName(StringRef Name) {
  static const StringSet<> Names{
      "frexp", "modf", "remquo", "sincos", "cabs",  "carg",  "ccos", "ccosh",
      "cexp",  "clog", "cpow",   "csin",   "csinh", "csqrt", "ctan", "ctanh"};
  return Names.contains(Name);
}

} // namespace

bool isMathName(StringRef Name) {
  static const StringSet<> Names{
      "abs",   "acos",   "acosh",     "asin",      "asinh", "atan",  "atan2",
      "atanh", "cbrt",   "ceil",      "copysign",  "cos",   "cosh",  "erf",
      "erfc",  "exp",    "exp2",      "expm1",     "fabs",  "fdim",  "floor",
      "fma",   "fmax",   "fmin",      "fmod",      "hypot", "ilogb", "labs",
      "ldexp", "lgamma", "llabs",     "llrint",    "log",   "log10", "llround",
      "log1p", "log2",   "logb",      "lrint",     "pow",   "rint",  "lround",
      "round", "scalbn", "nearbyint", "nextafter", "sin",   "sinh",  "sqrt",
      "tan",   "tanh",   "remainder", "tgamma",    "trunc"};
  return Names.contains(Name);
}

bool isInexactMathName(StringRef Name) {
  static const StringSet<> Names{
      "acos",  "acosh", "asin",   "asinh", "atan",  "atan2", "atanh", "cabs",
      "cbrt",  "cos",   "cosh",   "erf",   "erfc",  "exp",   "exp10", "exp2",
      "expm1", "hypot", "lgamma", "log",   "log10", "log1p", "log2",  "pow",
      "sin",   "sinh",  "tan",    "tanh",  "tgamma"};
  return Names.contains(Name) ||
         ((Name.consume_back("f") || Name.consume_back("l")) &&
          Names.contains(Name));
}

bool isMathFunction(const Function &F) {
  const auto IsKnown = [](StringRef Name) {
    return isMathName(Name) || isOtherMathName(Name);
  };
  StringRef Name = F.getName();
  if (!F.isDeclaration())
    return false;
  // Clang calls these to multiply and divide complex numbers.
  if (is_contained({"__muldc3", "__mulsc3", "__divdc3", "__divsc3"}, Name))
    return true;
  return IsKnown(Name) ||
         ((Name.consume_back("f") || Name.consume_back("l")) && IsKnown(Name));
}

std::int64_t bytesStoredBy(const CallBase &MathCall) {
  const StringRef Name = calleeOf(MathCall)->getName();
  if (Name.starts_with("frexp") || Name.starts_with("remquo"))
    return sizeof(int);
  return static_cast<std::int64_t>(
      MathCall.getDataLayout()
          .getTypeStoreSize(MathCall.getArgOperand(0)->getType())
          .getKnownMinValue());
}

bool isReporting(const Function &F) {
  return F.isDeclaration() &&
         (F.getName() == "printf" || F.getName() == "__assert_fail");
}

bool isThreadIndependent(const CallBase &Call) {
  if (const auto *Intrinsic = dyn_cast<IntrinsicInst>(&Call))
    return Call.onlyAccessesArgMemory() || Intrinsic->isAssumeLikeIntrinsic() ||
           isa<ConstrainedFPIntrinsic>(Call) ||
           is_contained({Intrinsic::prefetch, Intrinsic::stacksave,
                         Intrinsic::stackrestore},
                        Intrinsic->getIntrinsicID());
  const Function *Library = calleeOf(Call);
  return Library != nullptr &&
         (isMathFunction(*Library) || isReporting(*Library) ||
          is_contained({"malloc", "calloc", "realloc", "aligned_alloc", "free",
                        "memcmp", "bcmp", "memchr", "strlen", "strcmp",
                        "strncmp", "puts", "putchar", "fputs", "fprintf",
                        "__kmpc_global_thread_num"},
                       Library->getName()) ||
          callsAnyOf(Call, {"_Znw", "_Zna", "_Zdl", "_Zda", "__atomic_"}));
}

std::string certificateOf(StringRef Symbol) {
  return ("apollo.thread_independent." + Symbol).str();
}

bool isDeviceFunction(const Function &F) {
  return F.hasFnAttribute(DeclareTargetMark);
}

} // namespace apollo
