#include "Access/Sites.h"

#include "Access/SymbolicEvaluator.h"
#include "Footprint/Polynomial.h"
#include "IR/Inline.h"
#include "IR/LibraryFunctions.h"
#include "Normalise/Inputs.h"

#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace apollo {
namespace {

/// As `x[i - 1]` with an unsigned `i`. Where only data keeps `i` from 0, the
/// closed form would reach four billion elements.
bool mayWrapBelowZero(Term Offset) {
  // Whether each term subtracts, and whether it wraps such a difference.
  DenseMap<Term, std::pair<bool, bool>> Facts;
  forEachNode(Offset, [&](Term T) {
    bool Subtracts = T->Kind == Op::Sub || T->constant().value_or(0) < 0;
    bool Wraps = false;
    // A counter's bound is among its operands, but not part of the address.
    for (const Term Operand :
         T->Kind != Op::Counter ? ArrayRef(T->Operands) : ArrayRef<Term>()) {
      Subtracts |= Facts[Operand].first;
      Wraps |= Facts[Operand].second;
    }
    Wraps |= T->Kind == Op::AsUnsigned && Subtracts && !T->isInvariant();
    Facts[T] = {Subtracts, Wraps};
  });
  return Facts[Offset].second;
}

bool hasUsefulForm(const Access &A) {
  const auto IsUpToData = [](Term T) { return T->has(Op::Maybe); };
  return A.isBounded() &&
         !(any_of(A.terms(), IsUpToData) && mayWrapBelowZero(A.Offset));
}

class Collector {
public:
  Collector(SymbolicEvaluator &Symbols, TermPool &Terms, RefusalCollector &Out)
      : Symbols(Symbols), Terms(Terms), Out(Out) {}

  void visit(Instruction &I) {
    if (auto *Load = dyn_cast<LoadInst>(&I)) {
      add(I, Use::Read, Load->getPointerOperand(), sizeOf(I, Load));
    } else if (auto *Store = dyn_cast<StoreInst>(&I)) {
      add(I, Use::Write, Store->getPointerOperand(),
          sizeOf(I, Store->getValueOperand()));
    } else if (isa<AtomicRMWInst, AtomicCmpXchgInst>(I)) {
      for (const Use Kind : {Use::Read, Use::Write})
        add(I, Kind, I.getOperand(0), sizeOf(I, I.getOperand(1)));
    } else if (const auto Kind = copyMarkerKind(I)) {
      addCopy(I, *Kind, I.getOperand(0), I.getOperand(1));
    } else if (auto *Call = dyn_cast<MemIntrinsic>(&I)) {
      addCopy(I, Use::Write, Call->getRawDest(), Call->getLength());
      if (auto *Copy = dyn_cast<MemTransferInst>(Call))
        addCopy(I, Use::Read, Copy->getRawSource(), Call->getLength());
    } else if (auto *Other = dyn_cast<CallBase>(&I)) {
      for (llvm::Use &Argument : Other->args())
        if (Argument->getType()->isPointerTy() && calleeOf(*Other) != nullptr)
          visitArgument(*Other, Argument);
    }
  }

  std::vector<Site> Sites;

private:
  Term sizeOf(const Instruction &I, Type *Moved) {
    return Terms.constant(static_cast<std::int64_t>(
        I.getDataLayout().getTypeStoreSize(Moved).getKnownMinValue()));
  }
  Term sizeOf(const Instruction &I, const Value *Moved) {
    return sizeOf(I, Moved->getType());
  }

  void visitArgument(CallBase &Call, llvm::Use &Argument) {
    const Function &Callee = *calleeOf(Call);
    if (Type *Copied = Call.getParamByValType(Argument.getOperandNo())) {
      add(Call, Use::Read, Argument, sizeOf(Call, Copied));
    } else if (isMathFunction(Callee)) {
      add(Call, Use::Write, Argument, Terms.constant(bytesStoredBy(Call)));
    } else if (isDeviceFunction(Callee)) {
      for (const Use Kind : {Use::Read, Use::Write})
        add(Call, Kind, Argument, Terms.data());
    } else if (isReporting(Callee) && !isPrivate(Argument)) {
      Out.refuse(&Call, "it prints a string or an address of the host's",
                 "print only numbers and string literals");
    }
  }

  void addCopy(Instruction &I, Use Kind, Value *Pointer, Value *Length) {
    add(I, Kind, Pointer, Symbols.value(Length), Length);
  }

  void add(Instruction &I, Use Kind, Value *Pointer, Term Size,
           Value *Length = nullptr) {
    const std::vector<Pointee> Targets = Symbols.pointees(Pointer);
    const std::size_t First = Sites.size();
    for (const Pointee &Target : Targets) {
      refuseIfUntraced(I, Target.Into);
      if (Target.Into.Is != Base::Kind::Input)
        continue;

      Site New{{Kind, Target.Into.Array, Target.Offset, Size,
                Symbols.guard(I.getParent())},
               &I,
               Pointer,
               Length,
               copyMarkerKind(I).has_value(),
               Targets.size() > 1};
      for (const Term Condition : Target.Conditions)
        New.Conditions = Symbols.both(New.Conditions, Condition);
      // A value from the last iteration of a loop is bounded by all of them.
      if (!Symbols.isInScope(New.terms(), I.getParent()))
        New.Conditions = Symbols.both(New.Conditions, Terms.maybe());
      Sites.push_back(std::move(New));
    }

    // An inspector sees the instruction, whichever array that goes to.
    const auto Added = drop_begin(Sites, First);
    if (!all_of(Added, hasUsefulForm))
      for (Site &S : Added)
        S.Offset = Terms.data();
  }

  void refuseIfUntraced(const Instruction &I, const Base &Into) {
    if (Into.Is == Base::Kind::Chased)
      Out.refuse(&I, "it chases pointers, with no bound on their number",
                 "link the elements by index, within one array");
    else if (Into.Is == Base::Kind::Copied)
      Out.refuse(&I,
                 "it follows a pointer from an array in a local copy of an "
                 "object",
                 "use a reference to the object");
    // Globals were refused by name.
    else if (Into.Is == Base::Kind::Unknown &&
             !isa_and_nonnull<GlobalValue>(Into.Object))
      Out.refuse(&I,
                 "it follows a pointer that cannot be traced to a capture, "
                 "such as one made from a number",
                 "compute it from a captured pointer");
  }

  SymbolicEvaluator &Symbols;
  TermPool &Terms;
  RefusalCollector &Out;
};

} // namespace

std::vector<Site> collectSites(Function &F, SymbolicEvaluator &Symbols,
                               TermPool &Terms, RefusalCollector &Out) {
  Collector Found(Symbols, Terms, Out);
  for (BasicBlock *Block : ReversePostOrderTraversal<Function *>(&F))
    for (Instruction &I : *Block)
      Found.visit(I);
  return std::move(Found.Sites);
}

std::optional<std::int64_t> distance(const Access &Earlier,
                                     const Access &Later) {
  if (Earlier.Array != Later.Array || !Earlier.isBounded() ||
      !Later.isBounded())
    return std::nullopt;
  if (Earlier.Offset == Later.Offset)
    return 0;
  return (Polynomial::of(Later.Offset) - Polynomial::of(Earlier.Offset))
      .constant();
}

bool covers(const Access &Outer, const Access &Inner) {
  const auto Start = distance(Outer, Inner);
  const auto OuterSize = Outer.Size->constant();
  const auto InnerSize = Inner.Size->constant();
  if (Start == 0 && Outer.Size == Inner.Size)
    return true;
  return Start && OuterSize && InnerSize && *Start >= 0 &&
         *Start <= *OuterSize - *InnerSize;
}

} // namespace apollo
