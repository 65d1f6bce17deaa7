// Each variable becomes a local, which is copied in at the start and out at the
// end. Once LLVM has simplified that, what is left of the copies shows what the
// iteration reads and what it changes.
#include "Analyse/PrivateVariables.h"

#include "Analyse/Coverage.h"
#include "IR/ConstrainedOperations.h"
#include "IR/Inline.h"
#include "IR/LibraryFunctions.h"
#include "IR/Passes.h"
#include "IR/RefusalCollector.h"

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/MDBuilder.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;

namespace apollo {
namespace {

using Shape = PrivateVariable::Shape;

// Short loops are unrolled for the sake of `std::max({most, a, b})`.
constexpr StringLiteral Simplify =
    "sroa,early-cse<memssa>,simplifycfg,instcombine<no-verify-fixpoint>,"
    "loop-unroll<no-partial;no-peeling;no-runtime;no-upperbound;"
    "full-unroll-max=5>,simplifycfg,instcombine<no-verify-fixpoint>,sroa,"
    "early-cse<memssa>,simplifycfg,instcombine<no-verify-fixpoint>,"
    "jump-threading,correlated-propagation,simplifycfg,adce";
// A loop that tests at its top is sure to run. A rotated one has a guard, which
// tells more of its bounds. Either may give the proof.
constexpr StringLiteral HoistBounds =
    "loop-simplify,loop-mssa(licm<no-allowspeculation>),early-cse<memssa>,"
    "loop-simplify";

constexpr StringLiteral Rotate =
    "loop(loop-rotate),instcombine<no-verify-fixpoint>,early-cse<memssa>,"
    "jump-threading,simplifycfg,loop(indvars)";

constexpr unsigned MostRounds = 3;
constexpr std::uint64_t LongestVector = INT32_MAX;

struct Bytes {
  std::int64_t Begin;
  std::int64_t End;

  bool overlaps(Bytes Other) const {
    return Begin < Other.End && Other.Begin < End;
  }
};

/// All of them, unless the access has a constant place in the object.
Bytes bytesOf(const MemoryUse &Access, const Value &Object) {
  std::int64_t Offset = 0;
  const auto *Size = dyn_cast<ConstantInt>(Access.Size);
  if (Size == nullptr ||
      GetPointerBaseWithConstantOffset(Access.Pointer, Offset,
                                       Access.At->getDataLayout()) != &Object)
    return {0, INT64_MAX};
  return {Offset, Offset + Size->getSExtValue()};
}

/// A value of which LLVM knows nothing, and which it does not remove.
CallInst *opaque(IRBuilder<> &Builder, Type *Result, StringRef Name) {
  CallInst *Call = Builder.CreateCall(
      Builder.GetInsertBlock()->getModule()->getOrInsertFunction(Name, Result));
  Call->setOnlyAccessesInaccessibleMemory();
  Call->setDoesNotThrow();
  return Call;
}

/// The copies have no line, but what uses them has.
const Instruction *withLine(const Instruction *I) {
  for (unsigned Depth = 0;
       Depth < 8 && !I->use_empty() &&
       (!I->getDebugLoc() || I->getDebugLoc().getLine() == 0);
       ++Depth)
    I = cast<Instruction>(*I->user_begin());
  return I;
}

class Probe {
public:
  Probe(const PrivateVariable &Variable, Argument &In)
      : Variable(Variable), In(In), F(*In.getParent()) {}

  /// Returns whether there is more to find out.
  bool instrument() {
    if (Variable.Is == Shape::Unchecked)
      return false;
    if (Variable.Is == Shape::ArrayOfTotals)
      return true;
    const MemoryUses Uses = usesOf(In);
    if (Variable.Is == Shape::Vector && Uses.mayWrite()) {
      carries(Uses.Escape != nullptr ? Uses.Escape : Uses.Writes.front().At);
      return false;
    }
    if (Variable.Is == Shape::Plain && !Uses.mayWrite()) {
      Use.IsRead = !Uses.Reads.empty();
      return false;
    }
    IRBuilder<> Builder(&F.getEntryBlock(), F.getEntryBlock().begin());
    if (Variable.Is == Shape::Vector)
      standInForVector(Builder);
    else
      copyInAndOut(Builder);
    return true;
  }

  /// Removes the copy out of a plain variable, and notes what it shows.
  void findChanges() {
    if (Variable.Is != Shape::Plain || Out == nullptr)
      return;
    for (const MemoryUse &Write : usesOf(*Out).Writes) {
      if (isChanged(Write))
        Changed.push_back(bytesOf(Write, *Out));
      if (!Variable.IsReadAfterwards)
        Write.At->eraseFromParent();
    }
    Use.IsChanged = !Changed.empty();
  }

  void checkTotals() {
    const Instruction *Misuse = nullptr;
    if (Variable.Is == Shape::Total)
      Misuse = misuseOfTotal();
    else if (Variable.Is == Shape::ArrayOfTotals)
      Misuse = findMisuse(Variable.Totals, usesOf(In));
    else if (Variable.Is == Shape::PointerToTotals)
      Misuse = misuseOfPointer();
    if (Misuse != nullptr)
      Use.Dependence = refusalAt(
          withLine(Misuse),
          "it does more with '" + Variable.Name +
              "' than its reduction does, and so could show a thread's share",
          "only combine it with terms, by the operator in the clause");
  }

  /// Whether another form of the function might show that it reads less.
  bool isUnproven() const {
    return Use.IsRead && Use.IsChanged &&
           (Elements != nullptr ||
            (Variable.Is == Shape::Plain && Out != nullptr));
  }

  void findReads(FunctionAnalyses &Known) {
    if (isUnproven())
      Use = {/*IsChanged=*/true, /*IsRead=*/false, std::nullopt};
    if (Elements != nullptr)
      return findReadsOfElements(Known);
    if (Variable.Is != Shape::Plain || Out == nullptr)
      return;
    MemoryUses Uses = usesOf(In);
    if (Uses.mayWrite())
      return carries(nullptr);
    for (const MemoryUse &Read : Uses.Reads) {
      const Instruction *At = firstSeenAt(Read, Known);
      Use.IsRead |= At != nullptr;
      if (At != nullptr && any_of(Changed, [&](Bytes Some) {
            return Some.overlaps(bytesOf(Read, In));
          }))
        return carries(At);
    }
  }

  PrivateUse Use;

private:
  void carries(const Instruction *At) {
    Use.IsChanged = Use.IsRead = true;
    Use.Dependence = refusalAt(
        At != nullptr ? withLine(At) : nullptr,
        "'" + Variable.Name +
            "' may carry something from one iteration of a thread to the next",
        "in each iteration, set all of it that is read");
  }

  void copyInAndOut(IRBuilder<> &Builder) {
    AllocaInst *Own = Builder.CreateAlloca(
        ArrayType::get(Builder.getInt8Ty(), Variable.Size));
    Own->setAlignment(Variable.Alignment);
    In.replaceAllUsesWith(Own);
    Out = opaque(Builder, Builder.getPtrTy(), "apollo.private");
    Out->addRetAttr(Attribute::NoAlias);
    Type *Scalar = Variable.Is == Shape::Total   ? Variable.Totals.Number
                   : Variable.Is == Shape::Plain ? nullptr
                                                 : Builder.getPtrTy();
    const auto Copy = [&](Value *To, Value *From) {
      if (Scalar != nullptr)
        Builder.CreateStore(Builder.CreateLoad(Scalar, From), To);
      else
        Builder.CreateMemCpy(To, Variable.Alignment, From, Variable.Alignment,
                             Variable.Size);
    };
    Copy(Own, &In);
    for (BasicBlock &Block : F)
      if (isa<ReturnInst>(Block.getTerminator())) {
        Builder.SetInsertPoint(Block.getTerminator());
        Copy(Out, Own);
      }
  }

  /// Its ends become one address and one length. With none, nothing is touched.
  void standInForVector(IRBuilder<> &Builder) {
    Type *Pointer = Builder.getPtrTy();
    Value *Own = Builder.CreateAlloca(ArrayType::get(Pointer, 3));
    In.replaceAllUsesWith(Own);
    Elements = opaque(Builder, Pointer, "apollo.private");
    Elements->addRetAttr(Attribute::NoAlias);
    Length = opaque(Builder, Builder.getInt64Ty(), "apollo.length");
    Length->setMetadata(
        LLVMContext::MD_range,
        MDBuilder(F.getContext())
            .createRange(APInt(64, 1), APInt(64, LongestVector)));
    Type *Element = ArrayType::get(Builder.getInt8Ty(), Variable.Size);
    const std::array<Value *, 3> Lengths{
        Builder.getInt64(0), Length,
        opaque(Builder, Builder.getInt64Ty(), "apollo.length")};
    for (const auto &[Member, Count] : enumerate(Lengths))
      Builder.CreateStore(Builder.CreateInBoundsGEP(Element, Elements, Count),
                          Builder.CreateConstGEP1_64(Pointer, Own, Member));
  }

  bool isCopyIn(const Instruction *I) const {
    const auto *Copy = dyn_cast<MemTransferInst>(I);
    return Copy != nullptr &&
           getUnderlyingObject(Copy->getRawSource()) == &In &&
           isa<AllocaInst>(getUnderlyingObject(Copy->getRawDest()));
  }

  bool isChanged(const MemoryUse &CopyOut) const {
    const Bytes Place = bytesOf(CopyOut, *Out);
    if (auto *Store = dyn_cast<StoreInst>(CopyOut.At)) {
      auto *Load = dyn_cast<LoadInst>(Store->getValueOperand());
      return Load == nullptr || Place.End == INT64_MAX ||
             bytesOf({Load, Load->getPointerOperand(), CopyOut.Size}, In).End !=
                 Place.End;
    }
    auto *Copy = dyn_cast<MemTransferInst>(CopyOut.At);
    auto *Local =
        Copy != nullptr
            ? dyn_cast<AllocaInst>(getUnderlyingObject(Copy->getRawSource()))
            : nullptr;
    if (Local == nullptr)
      return true;
    const MemoryUses Uses = usesOf(*Local);
    return Uses.Escape != nullptr || Uses.Writes.size() != 1 ||
           !isCopyIn(Uses.Writes.front().At) ||
           bytesOf({Copy, Uses.Writes.front().At->getOperand(1), CopyOut.Size},
                   In)
                   .End != Place.End;
  }

  /// An array that is indexed stays a local, whose reads must be looked at.
  const Instruction *firstSeenAt(const MemoryUse &Read,
                                 FunctionAnalyses &Known) const {
    if (!isCopyIn(Read.At))
      return Read.At;
    auto &Local =
        *cast<AllocaInst>(getUnderlyingObject(Read.At->getOperand(0)));
    MemoryUses Uses = usesOf(Local);
    erase_if(Uses.Writes,
             [&](const MemoryUse &Write) { return isCopyIn(Write.At); });
    return findUncoveredRead(
        Local,
        Known.Evolution.getSizeOfExpr(Type::getInt64Ty(F.getContext()),
                                      Local.getAllocatedType()),
        Uses, Known);
  }

  void findReadsOfElements(FunctionAnalyses &Known) {
    const MemoryUses Uses = usesOf(*Elements);
    ScalarEvolution &Evolution = Known.Evolution;
    const Instruction *At = findUncoveredRead(
        *Elements,
        Evolution.getMulExpr(
            Evolution.getSCEV(Length),
            Evolution.getConstant(Length->getType(), Variable.Size)),
        Uses, Known);
    Use.IsChanged = Uses.mayWrite();
    Use.IsRead = At != nullptr;
    if (Use.IsChanged && Use.IsRead)
      carries(At);
  }

  const Instruction *misuseOfTotal() const {
    const MemoryUses Before = usesOf(In);
    const MemoryUses After = usesOf(*Out);
    if (After.Writes.size() != 1 || Before.Reads.size() > 1)
      return Out;
    auto *Load =
        Before.Reads.empty() ? nullptr : dyn_cast<LoadInst>(Before.Reads[0].At);
    auto *Store = dyn_cast<StoreInst>(After.Writes[0].At);
    return Store != nullptr ? findMisuse(Variable.Totals, Load, *Store) : Out;
  }

  const Instruction *misuseOfPointer() const {
    const MemoryUses Before = usesOf(In);
    const MemoryUses After = usesOf(*Out);
    if (Before.Reads.size() != 1 || After.Writes.size() != 1 ||
        After.Writes[0].At->getOperand(0) != Before.Reads[0].At)
      return Out;
    After.Writes[0].At->eraseFromParent();
    return findMisuse(Variable.Totals, usesOf(*Before.Reads[0].At));
  }

  const PrivateVariable &Variable;
  Argument &In;
  Function &F;
  CallInst *Out = nullptr;
  CallInst *Elements = nullptr;
  CallInst *Length = nullptr;
  SmallVector<Bytes> Changed;
};

/// A variant may set another thread's errno, so that is no effect to count on.
void forgetErrno(Function &F) {
  for (Instruction &I : instructions(F))
    if (auto *Call = dyn_cast<CallBase>(&I))
      if (const Function *Callee = calleeOf(*Call);
          Callee != nullptr && isMathFunction(*Callee) &&
          none_of(Call->args(), [](const Value *Argument) {
            return Argument->getType()->isPointerTy();
          })) {
        Call->setDoesNotAccessMemory();
        Call->addFnAttr(Attribute::WillReturn);
      }
}

} // namespace

std::vector<PrivateUse>
findPrivateUses(Function &Body, ArrayRef<PrivateVariable> All,
                function_ref<bool(const Function &)> IsOfReducer) {
  if (All.empty())
    return {};
  ValueToValueMapTy Copies;
  Function &F = *CloneFunction(&Body, Copies);
  F.removeFnAttr(Attribute::OptimizeNone);
  inlineEverything(F, IsOfReducer);
  if (IsOfReducer)
    detachFromObjects(F, IsOfReducer);
  // An exception ends the program, and a handler is refused.
  removeUnwinding(F);
  forgetErrno(F);
  unconstrain(F);
  FunctionPasses Passes;
  Passes.run(F, "sroa,simplifycfg,sroa");

  std::vector<Probe> Probes;
  bool IsOpen = false;
  for (const auto &[Number, Variable] : enumerate(All))
    IsOpen |= Probes
                  .emplace_back(Variable,
                                *F.getArg(F.arg_size() - All.size() + Number))
                  .instrument();
  if (IsOpen) {
    for (unsigned Round = 0; Round < MostRounds && Passes.run(F, Simplify);)
      ++Round;
    for (Probe &Each : Probes)
      Each.findChanges();
    Passes.run(F, "adce");
    for (Probe &Each : Probes)
      Each.checkTotals();
    for (const StringRef Form : {HoistBounds, Rotate}) {
      const auto IsDue = [&](const Probe &Each) {
        return Form == HoistBounds || Each.isUnproven();
      };
      if (none_of(Probes, IsDue))
        break;
      Passes.run(F, Form);
      FunctionAnalyses Known(F);
      for (Probe &Each : make_filter_range(Probes, IsDue))
        Each.findReads(Known);
    }
  }

  std::vector<PrivateUse> Uses;
  Uses.reserve(Probes.size());
  for (Probe &Each : Probes)
    Uses.push_back(std::move(Each.Use));
  F.eraseFromParent();
  return Uses;
}

} // namespace apollo
