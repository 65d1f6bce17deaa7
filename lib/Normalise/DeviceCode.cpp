#include "Normalise/DeviceCode.h"

#include "IR/Inline.h"
#include "IR/LibraryFunctions.h"
#include "IR/Marks.h"
#include "Normalise/Inputs.h"

#include "llvm/Demangle/Demangle.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace apollo {
namespace {

constexpr const char *MoveOut = "move it out of the loop, or use a host policy";

bool isPortable(const CallBase &Call) {
  if (const auto *Intrinsic = dyn_cast<IntrinsicInst>(&Call))
    return !Intrinsic->getCalledFunction()->isTargetIntrinsic() &&
           (Intrinsic->doesNotAccessMemory() || isHint(*Intrinsic) ||
            isa<MemIntrinsic, ConstrainedFPIntrinsic>(Intrinsic) ||
            Intrinsic->getIntrinsicID() == Intrinsic::trap);
  const Function *Callee = calleeOf(Call);
  return Callee != nullptr &&
         (isMathFunction(*Callee) || isReporting(*Callee) || isMarker(Call));
}

bool isInputOrOutput(StringRef Symbol) {
  const std::string Name = demangle(Symbol);
  return Symbol.contains("printf") || Symbol.contains("scanf") ||
         is_contained({"puts", "fputs", "putchar", "fputc", "fwrite", "fread",
                       "fflush", "fopen", "write", "read", "perror"},
                      Symbol) ||
         StringRef(Name).contains("stream");
}

void refuseInputOrOutput(const Instruction &At, RefusalCollector &Out) {
  Out.refuse(&At, "it does input or output",
             "use printf, or store the values and write them after the loop");
}

std::string quoted(const GlobalValue &Symbol) {
  return "'" + demangle(Symbol.getName()) + "'";
}

void checkCall(const CallBase &Call, RefusalCollector &Out) {
  if (Call.isInlineAsm())
    return Out.refuse(&Call, "it has inline assembly", "write it in C++");
  const Function *Callee = calleeOf(Call);
  if (Callee != nullptr && Callee->hasFnAttribute(NotOnAmdMark))
    return Out.refuse(
        &Call, "it calls " + quoted(*Callee) + ", which an AMD GPU lacks",
        Callee->getFnAttribute(NotOnAmdMark).getValueAsString().str());
  if (Callee == nullptr || isPortable(Call) || isDeviceFunction(*Callee))
    return;

  const StringRef Symbol = Callee->getName();
  const std::string Calls = "it calls " + quoted(*Callee);
  if (Symbol == "__cxa_allocate_exception" || Symbol == "__cxa_throw" ||
      Symbol.contains("__throw_"))
    return Out.refuse(&Call, "it may throw an exception",
                      "check before the loop, or store an error flag");
  if (Callee->isDeclaration() && isInputOrOutput(Symbol))
    return refuseInputOrOutput(Call, Out);
  if (is_contained({"malloc", "calloc", "free"}, Symbol) ||
      Symbol.starts_with("_Znw") || Symbol.starts_with("_Zna") ||
      Symbol.starts_with("_Zdl") || Symbol.starts_with("_Zda"))
    return Out.refuse(&Call, "it allocates or frees memory",
                      "use a local array of constant size, or allocate before "
                      "the loop");
  if (Callee->isIntrinsic())
    return Out.refuse(&Call, Calls + ", which a device does not have", MoveOut);

  switch (whyNotInlined(Call)) {
  case NotInlined::Indirect:
  case NotInlined::NoBody:
    return Out.refuse(&Call, Calls + ", which has no visible body",
                      "define it in this file or an included header, make it "
                      "'declare target', or move the call out of the loop");
  case NotInlined::HasVariant:
    return Out.refuse(&Call,
                      Calls + ", which may have another body on a device",
                      "call a function that has no 'declare variant'");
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

void checkGlobal(const Instruction &User, GlobalVariable &Global,
                 InputTable &Table, RefusalCollector &Out) {
  if (Table.isDeviceConstant(Global))
    return;
  // Clang would leave it full of zeros there.
  if (Global.isConstant() && Global.hasAttribute(StaticLocalMark) &&
      !User.getFunction()->hasFnAttribute(
          (DefinesMark + Global.getName()).str()))
    return Out.refuse(&User,
                      "it uses " + quoted(Global) +
                          ", a static constant of a function that does not "
                          "run on the device",
                      "declare it at namespace scope, or inside the loop");
  if (Global.hasAttribute(CapturedMark))
    Out.refuse(&User,
               "it uses the global " + quoted(Global) +
                   ", as does a target region in this file",
               "put '#pragma omp declare target link' after its declaration, "
               "or capture a local copy");
  // The device reads even a constant from its mapped copy.
  if (Table.find(&Global))
    return Global.setConstant(false);
  Out.refuse(&User,
             "it uses " + quoted(Global) +
                 ", a variable that is local, private, templated, of unknown "
                 "size or each thread's own",
             "capture a local copy of it, or a pointer to it");
}

void checkSymbols(const Instruction &User, Constant &Value, InputTable &Table,
                  RefusalCollector &Out) {
  if (auto *Global = dyn_cast<GlobalVariable>(&Value)) {
    checkGlobal(User, *Global, Table, Out);
  } else if (const auto *Symbol = dyn_cast<GlobalValue>(&Value)) {
    if (Symbol->isDeclaration())
      Out.refuse(&User,
                 "it takes the address of " + quoted(*Symbol) +
                     ", which has no visible body",
                 "call it directly");
  } else {
    for (const llvm::Use &Part : Value.operands())
      if (auto *Inner = dyn_cast<Constant>(Part))
        checkSymbols(User, *Inner, Table, Out);
  }
}

/// GPUs order no memory around an atomic, so a lock built from one would fail.
bool isRelaxedEnough(const Instruction &I) {
  const auto IsRelaxed = [](AtomicOrdering Order) {
    return !isStrongerThanMonotonic(Order);
  };
  if (const auto *Update = dyn_cast<AtomicRMWInst>(&I))
    return IsRelaxed(Update->getOrdering()) ||
           (Update->use_empty() &&
            Update->getOperation() != AtomicRMWInst::Xchg);
  if (const auto *Swap = dyn_cast<AtomicCmpXchgInst>(&I))
    return IsRelaxed(Swap->getMergedOrdering());
  if (const auto *Load = dyn_cast<LoadInst>(&I))
    return IsRelaxed(Load->getOrdering());
  const auto *Store = dyn_cast<StoreInst>(&I);
  return Store != nullptr && IsRelaxed(Store->getOrdering());
}

bool isLongDouble(const Value *V) {
  return V->getType()->isFloatingPointTy() &&
         V->getType()->getPrimitiveSizeInBits() > 64;
}

} // namespace

void checkDeviceCode(Function &F, InputTable &Table, Devices Target,
                     RefusalCollector &Out) {
  bool HasRefusedLongDouble = false;
  for (Instruction &I : instructions(F)) {
    auto *Call = dyn_cast<CallBase>(&I);
    if (Call != nullptr)
      checkCall(*Call, Out);
    for (const llvm::Use &Operand :
         Call != nullptr ? Call->args() : I.operands())
      if (auto *Value = dyn_cast<Constant>(Operand))
        checkSymbols(I, *Value, Table, Out);

    if (I.isVolatile() && !isMarkedVolatile(I))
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

void checkCalls(const Function &F, RefusalCollector &Out) {
  for (const Instruction &I : instructions(F)) {
    if (I.isAtomic() && !isRelaxedEnough(I))
      Out.refuse(&I, "it synchronises through an atomic operation",
                 "use apollo::atomic_add and its like, or relaxed order");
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

bool hasOpaqueCall(const Function &F) {
  return any_of(instructions(F), [](const Instruction &I) {
    const auto *Call = dyn_cast<CallBase>(&I);
    return Call != nullptr && !isPortable(*Call);
  });
}

} // namespace apollo
