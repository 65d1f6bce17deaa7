#include "Normalise/UnpackStructs.h"

#include "Normalise/Inputs.h"

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;

namespace apollo {
namespace {

/// Some bits of an integer, from `Shift` upwards. Zeros if there is no source.
struct BitField {
  Value *Source;
  unsigned Shift;
};

unsigned bitsIn(const Value *V) { return V->getType()->getIntegerBitWidth(); }

constexpr BitField ZeroBits{nullptr, 0};

/// The same bits in the operand of a cast, a shift or a mask, if it has them.
std::optional<BitField> inOperand(BitField Bits, unsigned Width) {
  using namespace PatternMatch;
  const auto [Source, Shift] = Bits;
  Value *Inner = nullptr;
  const APInt *Number = nullptr;
  const auto When = [](bool AreZero, bool AreKept,
                       BitField Kept) -> std::optional<BitField> {
    if (AreZero)
      return ZeroBits;
    return AreKept ? std::optional(Kept) : std::nullopt;
  };
  const auto Distance = [&] {
    return static_cast<unsigned>(Number->getLimitedValue(bitsIn(Inner)));
  };
  if (match(Source, m_Trunc(m_Value(Inner))))
    return BitField{Inner, Shift};
  if (match(Source, m_ZExt(m_Value(Inner))))
    return When(Shift >= bitsIn(Inner), Shift + Width <= bitsIn(Inner),
                {Inner, Shift});
  if (match(Source, m_Shl(m_Value(Inner), m_APInt(Number))))
    return When(Shift + Width <= Distance(), Shift >= Distance(),
                {Inner, Shift - Distance()});
  if (match(Source, m_LShr(m_Value(Inner), m_APInt(Number))))
    return When(false, Shift + Distance() + Width <= bitsIn(Inner),
                {Inner, Shift + Distance()});
  if (!match(Source, m_And(m_Value(Inner), m_APInt(Number))))
    return std::nullopt;
  const APInt Mask = Number->extractBits(Width, Shift);
  return When(Mask.isZero(), Mask.isAllOnes(), {Inner, Shift});
}

/// Where the bits were first computed. They must lie within their source.
BitField originOf(BitField Bits, unsigned Width) {
  using namespace PatternMatch;
  if (const auto *Number = dyn_cast<ConstantInt>(Bits.Source))
    return Number->getValue().extractBits(Width, Bits.Shift).isZero() ? ZeroBits
                                                                      : Bits;
  if (const auto Earlier = inOperand(Bits, Width))
    return Earlier->Source == nullptr ? ZeroBits : originOf(*Earlier, Width);

  // Only beside a field, or `x | x << 1` would take exponential time.
  auto IsField = m_CombineOr(m_CombineOr(m_ZExt(m_Value()), m_ConstantInt()),
                             m_Shl(m_ZExt(m_Value()), m_ConstantInt()));
  if (!match(Bits.Source, m_c_Or(IsField, m_Value())))
    return Bits;
  const auto *Either = cast<User>(Bits.Source);
  const BitField One = originOf({Either->getOperand(0), Bits.Shift}, Width);
  const BitField Other = originOf({Either->getOperand(1), Bits.Shift}, Width);
  if (One.Source == nullptr)
    return Other;
  return Other.Source == nullptr ? One : Bits;
}

Value *extractField(IRBuilder<> &Builder, BitField Bits, Type *Field) {
  if (Bits.Source == nullptr)
    return Constant::getNullValue(Field);
  return Builder.CreateTrunc(Bits.Shift == 0
                                 ? Bits.Source
                                 : Builder.CreateLShr(Bits.Source, Bits.Shift),
                             Field);
}

/// The first field is the lowest: hosts and devices are little-endian.
Value *packFields(IRBuilder<> &Builder, ArrayRef<Value *> Fields, Type *Whole) {
  Value *Packed = Builder.CreateZExt(Fields.front(), Whole);
  for (unsigned I = 1; I < Fields.size(); ++I)
    Packed = Builder.CreateOr(
        Packed, Builder.CreateShl(Builder.CreateZExt(Fields[I], Whole),
                                  std::uint64_t{I} * bitsIn(Fields[I])));
  return Packed;
}

bool foldExtraction(TruncInst &Field) {
  Value *Whole = Field.getOperand(0);
  const BitField Origin = originOf({Whole, 0}, bitsIn(&Field));
  const auto *Shifted = dyn_cast<LShrOperator>(Whole);
  if (Origin.Source == Whole ||
      (Shifted != nullptr && Origin.Source == Shifted->getOperand(0)))
    return false;
  IRBuilder<> Builder(&Field);
  Field.replaceAllUsesWith(extractField(Builder, Origin, Field.getType()));
  Field.eraseFromParent();
  return true;
}

bool isTruncated(const Value *V) {
  return any_of(V->users(), IsaPred<TruncInst>);
}

/// A `long` that is only cast to `int` is not.
bool isTakenApart(Value &Whole) {
  using namespace PatternMatch;
  return any_of(Whole.users(), [&](User *Next) {
    const APInt *By = nullptr;
    return match(Next, m_LShr(m_Specific(&Whole), m_APInt(By))) &&
           any_of(Next->users(), [&](const User *Field) {
             return isa<TruncInst>(Field) && bitsIn(Field) >= 8 &&
                    By->urem(bitsIn(Field)) == 0;
           });
  });
}

bool choosesAmongStructs(Instruction &Choice) {
  using namespace PatternMatch;
  return isTakenApart(Choice) ||
         (isTruncated(&Choice) && any_of(Choice.operands(), [](Value *Arm) {
            return match(Arm, m_c_Or(m_Value(),
                                     m_Shl(m_ZExt(m_Value()), m_Value()))) ||
                   match(Arm, m_c_Or(m_Shl(m_Value(), m_Value()),
                                     m_ZExt(m_Value())));
          }));
}

/// The same phi or select, of one field of its arms.
Value *chooseField(Instruction &Choice, unsigned Shift, Type *Field) {
  IRBuilder<> Builder(&Choice);
  auto *Phi = dyn_cast<PHINode>(&Choice);
  if (Phi == nullptr) {
    Value *IfTrue = extractField(Builder, {Choice.getOperand(1), Shift}, Field);
    Value *IfFalse =
        extractField(Builder, {Choice.getOperand(2), Shift}, Field);
    return Builder.CreateSelect(Choice.getOperand(0), IfTrue, IfFalse);
  }
  PHINode *Part = Builder.CreatePHI(Field, Phi->getNumIncomingValues());
  for (const auto &[Arm, From] : zip(Phi->incoming_values(), Phi->blocks())) {
    Builder.SetInsertPoint(From->getTerminator());
    // A switch may come here twice, and must bring the same value.
    Part->addIncoming(Part->getBasicBlockIndex(From) >= 0
                          ? Part->getIncomingValueForBlock(From)
                          : extractField(Builder, {Arm, Shift}, Field),
                      From);
  }
  return Part;
}

bool halveStruct(Instruction &Whole, InputTable &Table) {
  if (bitsIn(&Whole) % 16 != 0)
    return false;
  Type *Half = IntegerType::get(Whole.getContext(), bitsIn(&Whole) / 2);
  SmallVector<Value *> Halves;
  if (const auto Number = Table.find(&Whole)) {
    if (isTakenApart(Whole) ||
        (isTruncated(&Whole) && Table.overlapsNarrowerInput(*Number)))
      Halves = Table.replaceByHalves(*Number, Half);
  } else if (isa<PHINode, SelectInst>(Whole) && choosesAmongStructs(Whole)) {
    Halves = {chooseField(Whole, 0, Half),
              chooseField(Whole, bitsIn(&Whole) / 2, Half)};
  }
  if (Halves.empty())
    return false;

  // Half of an input may have been an input already, and come after it.
  for (Value *Part : Halves)
    if (auto *Later = dyn_cast<CallInst>(Part);
        Later != nullptr && !Later->comesBefore(&Whole))
      Later->moveBefore(*Whole.getParent(), Whole.getIterator());
  IRBuilder<> Builder(&Whole);
  if (isa<PHINode>(Whole))
    Builder.SetInsertPoint(Whole.getParent()->getFirstInsertionPt());
  Whole.replaceAllUsesWith(packFields(Builder, Halves, Whole.getType()));
  Whole.eraseFromParent();
  return true;
}

} // namespace

bool unpackStructs(Function &F, InputTable &Table) {
  bool Changed = false;
  for (bool Again = true; Again;) {
    Again = false;
    SmallVector<Instruction *> Integers;
    for (Instruction &I : instructions(F))
      if (I.getType()->isIntegerTy())
        Integers.push_back(&I);
    for (Instruction *I : Integers)
      Again |= isa<TruncInst>(I) ? foldExtraction(*cast<TruncInst>(I))
                                 : halveStruct(*I, Table);
    Changed |= Again;
  }
  return Changed;
}

bool hasOddSize(const LoadInst &Load) {
  return Load.getType()->isIntegerTy() && bitsIn(&Load) % 8 == 0 &&
         bitsIn(&Load) < 128 && !isPowerOf2_32(bitsIn(&Load));
}

bool splitIntoInputs(LoadInst &Load, InputTable &Table, bool Always) {
  const unsigned Size = bitsIn(&Load) / 8;
  const unsigned Step = Size & -Size; // Its lowest set bit.
  IRBuilder<> Builder(&Load);
  Type *Field = Builder.getIntNTy(8 * Step);
  SmallVector<InputTable::Location> Places;
  for (unsigned Offset = 0; Offset < Size; Offset += Step) {
    const auto Place = Table.locate(Load.getPointerOperand(), Field, Offset);
    if (!Place)
      return false;
    Places.push_back(*Place);
  }
  SmallVector<Value *> Fields;
  for (const InputTable::Location Place : Places)
    Fields.push_back(Table.load(Place, Field, Load.getAlign(), Always));
  Load.replaceAllUsesWith(packFields(Builder, Fields, Load.getType()));
  Load.eraseFromParent();
  return true;
}

} // namespace apollo
