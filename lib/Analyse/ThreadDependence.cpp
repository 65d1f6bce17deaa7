#include "Analyse/ThreadDependence.h"

#include "Analyse/HeldReducers.h"
#include "IR/Inline.h"
#include "IR/LibraryFunctions.h"
#include "IR/Marks.h"
#include "IR/RefusalCollector.h"
#include "Normalise/Inputs.h"

#include "llvm/ADT/DepthFirstIterator.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace apollo {
namespace {

Refusal threadDependent(const Instruction *At, const Twine &Reason) {
  return refusalAt(At, Reason, "do without that, and the loop can be tuned");
}

std::optional<Refusal> dependenceOfCall(const CallBase &Call) {
  if (isReducerNote(Call)) {
    const StringRef Meaning = Call.getFnAttr(ReducerMark).getValueAsString();
    if (Meaning == HeldConstruction)
      return makesHeldReducer(Call);
    if (Meaning.empty() && (Call.hasFnAttr(ReducerLibraryMark) ||
                            !isPrivate(Call.getArgOperand(0))))
      return threadDependent(
          &Call, "it reads a reducer, which holds a thread's share");
  }
  if (Call.isInlineAsm())
    return threadDependent(&Call, "it has inline assembly");
  const Function *Callee = calleeOf(Call);
  if (Callee == nullptr)
    return refusalAt(&Call,
                     "it makes an indirect call, which might depend on the "
                     "thread",
                     "call the function by name, or pass it as a lambda");
  const auto *Intrinsic = dyn_cast<IntrinsicInst>(&Call);
  if (isMarker(Call) || isThreadIndependent(Call))
    return std::nullopt;

  const StringRef Name = Callee->getName();
  if (Name == "__kmpc_fork_call")
    return threadDependent(&Call, "it has a parallel region of its own");
  if (Name.starts_with("__kmpc_") || Name.starts_with("__tgt_"))
    return threadDependent(&Call, "it has an OpenMP construct");
  const std::string Calls = "it calls '" + demangle(Name) + "', which ";
  if (Name.starts_with("omp_") || Intrinsic != nullptr)
    return threadDependent(&Call, Calls + "depends on the thread or its team");
  if (whyNotInlined(Call) != NotInlined::NoBody)
    return threadDependent(&Call, Calls + "cannot be analysed");
  return refusalAt(&Call,
                   Calls + "has no visible body and might depend on the thread",
                   "define it in this file or an included header");
}

bool isThreadPrivate(const Value *Operand) {
  const auto *Global = dyn_cast<GlobalValue>(Operand);
  return Global != nullptr &&
         (Global->isThreadLocal() ||
          Global->getName() == "__kmpc_threadprivate_cached");
}

std::optional<Refusal> dependenceOf(const Instruction &I) {
  if (any_of(I.operand_values(), isThreadPrivate))
    return threadDependent(&I, "it uses a variable that is each thread's own");
  if (I.isVolatile() && !isMarkedVolatile(I))
    return threadDependent(&I, "it has a volatile access");
  const auto *Call = dyn_cast<CallBase>(&I);
  return Call != nullptr ? dependenceOfCall(*Call) : std::nullopt;
}

/// An update that starts again from the value that it found ends by itself.
bool retriesUpdate(const Loop &L) {
  return any_of(L.blocks(), [&](const BasicBlock *Block) {
    return any_of(*Block, [&](const Instruction &I) {
      const auto *Swap = dyn_cast<AtomicCmpXchgInst>(&I);
      return Swap != nullptr && !L.isLoopInvariant(Swap->getCompareOperand());
    });
  });
}

bool decidesExit(const Instruction &Atomic, const Loop &L) {
  SetVector<const Instruction *> Derived;
  Derived.insert(&Atomic);
  for (std::size_t Next = 0; Next < Derived.size(); ++Next) {
    if (Derived[Next]->isTerminator() &&
        L.isLoopExiting(Derived[Next]->getParent()))
      return true;
    for (const User *Reader : Derived[Next]->users())
      if (L.contains(cast<Instruction>(Reader)))
        Derived.insert(cast<Instruction>(Reader));
  }
  return false;
}

std::optional<Refusal> findWait(Function &F) {
  const DominatorTree Dominators(F);
  const LoopInfo Loops(Dominators);
  for (const Instruction &I : instructions(F))
    if (const Loop *L =
            I.isAtomic() ? Loops.getLoopFor(I.getParent()) : nullptr;
        L != nullptr && !retriesUpdate(*L) && decidesExit(I, *L))
      return threadDependent(&I, "it may wait for another thread");
  return std::nullopt;
}

/// Its containers and shared pointers copy alike on any thread.
bool isInStandardLibrary(const Instruction &I) {
  const DILocation *Place = I.getDebugLoc().get();
  // With the version, as a user's own folder may be called c++ too.
  static const Regex Folder(R"(/include/([^/]+/)?c\+\+/v?[0-9][0-9.]*/)");
  return Place != nullptr && Folder.match(Place->getFilename());
}

bool writesGlobal(const Instruction &I) {
  const Value *Place = nullptr;
  if (isa<StoreInst>(I))
    Place = I.getOperand(1);
  else if (isa<AtomicRMWInst, AtomicCmpXchgInst>(I))
    Place = I.getOperand(0);
  return Place != nullptr && isa<GlobalValue>(getUnderlyingObject(Place));
}

} // namespace

SmallVector<const Instruction *> instructionsThatReturn(const Function &F) {
  df_iterator_default_set<const BasicBlock *> Returning;
  for (const BasicBlock &Block : F)
    if (isa<ReturnInst>(Block.getTerminator()))
      for (const BasicBlock *Earlier :
           inverse_depth_first_ext(&Block, Returning))
        static_cast<void>(Earlier);
  SmallVector<const Instruction *> Found;
  for (const Instruction &I : instructions(F))
    if (Returning.contains(I.getParent()))
      Found.push_back(&I);
  return Found;
}

std::optional<Refusal> findThreadDependence(Function &Iteration,
                                            std::set<std::string> *ToCertify) {
  for (const Instruction *I : instructionsThatReturn(Iteration)) {
    const auto *Call = dyn_cast<CallBase>(I);
    const Function *Callee = Call != nullptr ? calleeOf(*Call) : nullptr;
    if (ToCertify != nullptr && Callee != nullptr &&
        Callee->hasFnAttribute(ElsewhereMark) && !isThreadIndependent(*Call) &&
        none_of(Call->args(), isThreadPrivate))
      ToCertify->insert(Callee->getName().str());
    else if (auto Why = dependenceOf(*I))
      return Why;
  }
  std::uint64_t Stack = 0;
  for (const Instruction &I : Iteration.getEntryBlock())
    if (const auto *Local = dyn_cast<AllocaInst>(&I))
      Stack += Local->getAllocationSize(I.getDataLayout())
                   .value_or(TypeSize::getZero());
  if (auto Why = checkStack(Stack))
    return Why;
  return findWait(Iteration);
}

std::optional<Refusal> checkStack(std::uint64_t Bytes) {
  constexpr std::uint64_t Most = std::uint64_t{64} * 1024;
  if (Bytes <= Most)
    return std::nullopt;
  return refusalAt(nullptr,
                   "its variables take over 64 KiB, so its variants' copies "
                   "could overflow the stack",
                   "keep large arrays on the heap");
}

std::optional<Refusal> findHandler(const Function &Iteration) {
  for (const Instruction *I : instructionsThatReturn(Iteration))
    if (const auto *Call = dyn_cast<CallBase>(I);
        Call != nullptr &&
        Call->getCalledOperand()->getName() == "__cxa_begin_catch")
      return threadDependent(I, "it catches exceptions");
  return std::nullopt;
}

std::optional<Refusal>
findDependenceOfCopy(const Function &Copy,
                     const std::vector<ClosureBytes> &PrivatePointers) {
  for (const Instruction *I : instructionsThatReturn(Copy)) {
    if (isReducerNote(*I))
      continue;
    std::optional<Refusal> Why =
        isInStandardLibrary(*I) ? std::nullopt : dependenceOf(*I);
    if (!Why && writesGlobal(*I))
      Why = threadDependent(I, "it changes a global");
    if (Why) {
      Why->Reason = "as each thread copies its body, " + Why->Reason;
      return Why;
    }
  }
  if (any_of(PrivatePointers, [](ClosureBytes Own) { return Own.isAll(); }))
    return threadDependent(nullptr,
                           "the threads' copies of its body may differ");
  return std::nullopt;
}

Refusal keepsState(const Instruction *At) {
  return refusalAt(At,
                   "a thread's copy of the body may carry something from one "
                   "iteration to the next",
                   "use a local variable, or capture a pointer or a view");
}

} // namespace apollo
