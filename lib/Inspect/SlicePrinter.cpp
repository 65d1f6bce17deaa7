#include "Inspect/SlicePrinter.h"

#include "Inspect/Expressions.h"

#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace apollo {
namespace {

/// Its time to compile grows faster than its length, and is seconds by then.
constexpr std::size_t MostLines = 1200;

class SlicePrinter {
public:
  SlicePrinter(Slice &Part, InputTable &Table)
      : Part(Part), Table(Table), Text(Table, Result) {}

  std::optional<Inspector> run(Function &F) && {
    SmallVector<const BasicBlock *> Blocks;
    for (const BasicBlock *Block : ReversePostOrderTraversal<Function *>(&F)) {
      if (Part.Leads.lookup(Block) != Block)
        continue;
      Labels[Block] = Blocks.size();
      Blocks.push_back(Block);
    }
    Blocks.push_back(nullptr);

    std::vector<std::size_t> Starts;
    jump("", &F.getEntryBlock(), Blocks.front());
    for (const auto &[Block, Next] : zip(Blocks, drop_begin(Blocks))) {
      Starts.push_back(Result.Statements.size());
      for (const Instruction &I : *Block) {
        visit(I, Next);
        if (Result.Declarations.size() + Result.Statements.size() > MostLines)
          Text.Obstacle = "it depends on too long a computation";
        if (Text.Obstacle != nullptr && !Part.Obstacle)
          Part.Obstacle = refusalAt(&I, Text.Obstacle, "");
      }
    }
    if (Part.Obstacle)
      return std::nullopt;

    for (const unsigned Label : reverse(UsedLabels))
      Result.Statements.insert(Result.Statements.begin() +
                                   static_cast<std::ptrdiff_t>(Starts[Label]),
                               formatv("block{0}:;", Label));
    Text.finish();
    Result.LoadedArrays = Part.LoadedArrays;
    Result.StoredEarly = Part.StoredEarly;
    Result.RemembersStores = Part.RemembersStores;
    return std::move(Result);
  }

private:
  void say(const Twine &Statement) {
    Result.Statements.push_back(Statement.str());
  }

  void ask(StringRef Member, ArrayRef<std::string> Arguments) {
    say("if (!memory." + Member + "(" + join(Arguments, ", ") + ")) return;");
  }

  std::string sizeOf(const Value *V) const {
    return std::to_string(
        Table.layout().getTypeStoreSize(V->getType()).getKnownMinValue());
  }

  std::string lengthOf(const Value *Length) {
    return "zext(" + Text.of(Length) + ")";
  }

  void visit(const Instruction &I, const BasicBlock *Next) {
    for (const Site *S : Part.Touches.lookup(&I))
      ask("access", {S->Kind == Use::Read ? "Use::read" : "Use::write",
                     Text.of(S->Pointer),
                     S->Length != nullptr
                         ? lengthOf(S->Length)
                         : std::to_string(S->Size->constant().value_or(0))});
    if (const Relation *Pair = Part.Relations.lookup(&I)) {
      const std::string One = Text.of(Pair->One);
      say("memory.relate(" + One + ", " + Text.of(Pair->Other) + ");");
    }

    if (I.isTerminator())
      leave(I, Next);
    else if (Part.Instructions.contains(&I) && !Text.isGiven(I))
      execute(I);
  }

  void execute(const Instruction &I) {
    const auto Operand = [&](unsigned N) { return Text.of(I.getOperand(N)); };
    if (isa<LoadInst>(I))
      return ask("load", {Operand(0), sizeOf(&I), Text.of(&I)});
    if (isa<StoreInst>(I))
      return ask("store", {Operand(1), sizeOf(I.getOperand(0)), Operand(0)});
    if (isa<MemIntrinsic>(I))
      return ask(isa<MemTransferInst>(I) ? "copy" : "fill",
                 {Operand(0), Operand(1), lengthOf(I.getOperand(2))});
    const std::string Value =
        isa<PHINode>(I) ? incoming(cast<PHINode>(I)) : Text.compute(I);
    say(Text.of(&I) + " = " + Value + ";");
  }

  /// A variable of its own, because the phis of a block change all at once.
  std::string incoming(const PHINode &Phi) {
    std::string &Name = Incoming[&Phi];
    if (Name.empty())
      Name = Text.fresh(Phi.getType());
    return Name;
  }

  void leave(const Instruction &End, const BasicBlock *Next) {
    const BasicBlock *Block = End.getParent();
    if (succ_empty(Block))
      return jump("", nullptr, Next);
    SmallPtrSet<const BasicBlock *, 4> Seen;
    for (const BasicBlock *To : successors(Block)) {
      if (!Seen.insert(To).second)
        continue;
      for (const PHINode &Phi : To->phis()) {
        if (!Part.Instructions.contains(&Phi))
          continue;
        const std::string Name = incoming(Phi);
        say(Name + " = " + Text.of(Phi.getIncomingValueForBlock(Block)) + ";");
      }
    }

    // If the branch does not matter, all its arms lead to the same place.
    if (!Part.Instructions.contains(&End) || End.getNumSuccessors() == 1)
      return jump("", End.getSuccessor(0), Next);
    const std::string Tested = Text.of(End.getOperand(0));
    if (const auto *Switch = dyn_cast<SwitchInst>(&End)) {
      for (const auto &Case : Switch->cases())
        jump(Tested + " == " + Text.of(Case.getCaseValue()),
             Case.getCaseSuccessor(), Next);
      return jump("", Switch->getDefaultDest(), Next);
    }
    if (!isa<BranchInst>(End))
      Text.compute(End);
    const bool IsInverted = Part.Leads.lookup(End.getSuccessor(0)) == Next;
    jump((IsInverted ? "!" : "") + Tested, End.getSuccessor(IsInverted ? 1 : 0),
         Next);
    jump("", End.getSuccessor(IsInverted ? 0 : 1), Next);
  }

  void jump(const std::string &Condition, const BasicBlock *To,
            const BasicBlock *Next) {
    To = Part.Leads.lookup(To);
    if (Condition.empty() && To == Next)
      return;
    const std::string Prefix =
        Condition.empty() ? "" : "if (" + Condition + ") ";
    if (To == nullptr)
      return say(Prefix + "return;");
    UsedLabels.insert(Labels[To]);
    say(Prefix + "goto block" + Twine(Labels[To]) + ";");
  }

  Slice &Part;
  InputTable &Table;
  Inspector Result;
  Expressions Text;
  DenseMap<const BasicBlock *, unsigned> Labels;
  std::set<unsigned> UsedLabels;
  DenseMap<const PHINode *, std::string> Incoming;
};

} // namespace

std::optional<Inspector> printSlice(Slice &Part, Function &F,
                                    InputTable &Table) {
  if (Part.Obstacle)
    return std::nullopt;
  return SlicePrinter(Part, Table).run(F);
}

} // namespace apollo
