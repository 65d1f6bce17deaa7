#include "Analyse/DeviceCode.h"

#include "Analyse/Inputs.h"
#include "Lower/Inline.h"

#include "llvm/ADT/StringSet.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace apollo {
namespace {

constexpr const char *MoveOut = "move it out of the loop, or use a host policy";

/// Functions of values alone that every device's library has.
bool isMathFunction(const Function &F) {
  static const StringSet<> Names{
      "abs",   "acos",   "acosh",     "asin",      "asinh", "atan",  "atan2",
      "atanh", "cbrt",   "ceil",      "copysign",  "cos",   "cosh",  "erf",
      "erfc",  "exp",    "exp2",      "expm1",     "fabs",  "fdim",  "floor",
      "fma",   "fmax",   "fmin",      "fmod",      "hypot", "ilogb", "labs",
      "ldexp", "lgamma", "llabs",     "llrint",    "log",   "log10", "llround",
      "log1p", "log2",   "logb",      "lrint",     "pow",   "rint",  "lround",
      "round", "scalbn", "nearbyint", "nextafter", "sin",   "sinh",  "sqrt",
      "tan",   "tanh",   "remainder", "tgamma",    "trunc"};
  StringRef Name = F.getName();
  return F.isDeclaration() &&
         (Names.contains(Name) ||
          ((Name.consume_back("f") || Name.consume_back("l")) &&
           Names.contains(Name)));
}

bool isPortable(const CallBase &Call) {
  if (const auto *Intrinsic = dyn_cast<IntrinsicInst>(&Call))
    return !Intrinsic->getCalledFunction()->isTargetIntrinsic() &&
           (Intrinsic->doesNotAccessMemory() || isHint(*Intrinsic) ||
            isa<MemIntrinsic, ConstrainedFPIntrinsic>(Intrinsic) ||
            Intrinsic->getIntrinsicID() == Intrinsic::trap);
  const Function *Callee = calleeOf(Call);
  return Callee != nullptr && (isMathFunction(*Callee) || isMarker(Call));
}

std::string quoted(const GlobalValue &Symbol) {
  return "'" + demangle(Symbol.getName()) + "'";
}

void checkCall(const CallBase &Call, Refuser &Out) {
  if (Call.isInlineAsm())
    return Out.refuse(&Call, "it has inline assembly", "write it in C++");
  const Function *Callee = calleeOf(Call);
  if (Callee == nullptr || isPortable(Call))
    return;

  const StringRef Symbol = Callee->getName();
  const std::string Calls = "it calls " + quoted(*Callee);
  if (Symbol == "__cxa_allocate_exception" || Symbol == "__cxa_throw" ||
      Symbol.contains("__throw_"))
    return Out.refuse(&Call, "it may throw an exception",
                      "check before the loop, or store an error flag");
  if (Callee->isIntrinsic())
    return Out.refuse(&Call, Calls + ", which a device does not have", MoveOut);

  switch (whyNotInlined(Call)) {
  case NotInlined::Indirect:
  case NotInlined::NoBody:
    return Out.refuse(&Call, Calls + ", which has no visible body",
                      "define it in this file or an included header, or move "
                      "the call out of the loop");
  case NotInlined::Recursive:
    return Out.refuse(&Call, Calls + " recursively", "write it as a loop");
  case NotInlined::OtherInstructionSet:
    return Out.refuse(&Call, Calls + ", which needs its own instruction set",
                      "remove its target attribute");
  case NotInlined::TooLarge:
    return Out.refuse(&Call, "it is too large to analyse", "split the loop");
  case NotInlined::Unsuitable:
    return Out.refuse(&Call, Calls + ", which cannot be inlined", MoveOut);
  }
}

void checkSymbols(const Instruction &User, const Constant &Value,
                  Refuser &Out) {
  if (const auto *Global = dyn_cast<GlobalVariable>(&Value)) {
    if (!isDeviceConstant(*Global))
      Out.refuse(&User, "it uses the global " + quoted(*Global),
                 Global->isConstant()
                     ? "declare it constexpr, or capture a local copy"
                     : "capture a local copy of it, or a pointer to it");
  } else if (const auto *Symbol = dyn_cast<GlobalValue>(&Value)) {
    if (Symbol->isDeclaration())
      Out.refuse(&User,
                 "it takes the address of " + quoted(*Symbol) +
                     ", which has no visible body",
                 "call it directly");
  } else {
    for (const llvm::Use &Part : Value.operands())
      if (const auto *Inner = dyn_cast<Constant>(Part))
        checkSymbols(User, *Inner, Out);
  }
}

bool isLongDouble(const Value *V) {
  return V->getType()->isFloatingPointTy() &&
         V->getType()->getPrimitiveSizeInBits() > 64;
}

} // namespace

void checkDeviceCode(const Function &F, Devices Target, Refuser &Out) {
  bool HasRefusedLongDouble = false;
  for (const Instruction &I : instructions(F)) {
    const auto *Call = dyn_cast<CallBase>(&I);
    if (Call != nullptr)
      checkCall(*Call, Out);
    for (const llvm::Use &Operand :
         Call != nullptr ? Call->args() : I.operands())
      if (const auto *Value = dyn_cast<Constant>(Operand))
        checkSymbols(I, *Value, Out);

    if (I.isAtomic())
      Out.refuse(&I, "it has an atomic operation", "use a host policy");
    else if (I.isVolatile() && !isPinned(I))
      Out.refuse(&I, "it has a volatile access", MoveOut);
    if (const auto *Local = dyn_cast<AllocaInst>(&I);
        Local != nullptr && !Local->isStaticAlloca())
      Out.refuse(&I, "it has an array of variable length",
                 "give the array a constant size");
    if (Target != Devices::HostOnly && !HasRefusedLongDouble &&
        isLongDouble(&I)) {
      HasRefusedLongDouble = true;
      Out.refuse(&I, "it uses long double, which GPUs lack", "use double");
    }
  }
}

void checkCalls(const Function &F, Refuser &Out) {
  for (const Instruction &I : instructions(F)) {
    const auto *Call = dyn_cast<CallBase>(&I);
    if (Call == nullptr)
      continue;
    if (!Call->isInlineAsm() && calleeOf(*Call) == nullptr)
      Out.refuse(Call,
                 "it makes an indirect call, through a function pointer or a "
                 "virtual function",
                 "call the function by name, or pass it as a lambda or a "
                 "template argument");
    else
      checkCall(*Call, Out);
  }
}

bool maySynchronise(const Function &F) {
  return any_of(instructions(F), [](const Instruction &I) {
    const auto *Call = dyn_cast<CallBase>(&I);
    return I.isAtomic() || (Call != nullptr && !isPortable(*Call));
  });
}

} // namespace apollo
