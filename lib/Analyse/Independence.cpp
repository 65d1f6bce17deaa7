#include "Analyse/Independence.h"

#include "Footprint/Polynomial.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/IR/Instruction.h"

using namespace llvm;

namespace apollo {
namespace {

/// Nothing unless only the index moves it, by a constant.
std::optional<std::int64_t> strideOf(const Access &A) {
  const auto Strides = Polynomial::of(A.Offset).strides();
  if (!Strides || Strides->size() != 1 ||
      Strides->begin()->first->Kind != Op::Index)
    return std::nullopt;
  return Strides->begin()->second.constant();
}

/// Whether `Other` never meets the bytes of another iteration's `Write`.
bool staysInIteration(const Access &Write, const Access &Other) {
  const auto Stride = strideOf(Write);
  const auto Start = distance(Write, Other);
  const auto WriteSize = Write.Size->constant();
  const auto OtherSize = Other.Size->constant();
  return Stride && Start && WriteSize && OtherSize &&
         std::max(*WriteSize, *Start + *OtherSize) -
                 std::min<std::int64_t>(0, *Start) <=
             std::abs(*Stride);
}

void addSummands(Term Sum, SmallVectorImpl<Term> &Summands) {
  // A narrower integer is there to wrap around.
  const bool IsWide = is_contained({Op::AsSigned, Op::AsUnsigned}, Sum->Kind) &&
                      Sum->Operands[1]->constant() >= 32;
  if (!IsWide && !is_contained({Op::Add, Op::Sub, Op::Mul, Op::Shl}, Sum->Kind))
    return Summands.push_back(Sum);
  for (const Term Operand : Sum->Operands)
    addSummands(Operand, Summands);
}

/// Whether it has a multiple of each coordinate: of `i` alone, or in a box of
/// `i % w`, of `i / w % h` and of `i / w / h`.
bool hasAllCoordinates(Term Offset) {
  SmallVector<Term> Summands;
  addSummands(Offset, Summands);
  erase_if(Summands, [](Term Summand) { return !Summand->has(Op::Index); });
  if (Summands.size() == 1 && Summands.front()->Kind == Op::Index)
    return true;
  return any_of(Summands, [&](Term Outer) {
    const auto HasRemainder = [&](Term Quotient) {
      return any_of(Summands, [&](Term Other) {
        return Other->Kind == Op::Rem && Other->Operands == Quotient->Operands;
      });
    };
    if (Outer->Kind != Op::Div)
      return false;
    while (Outer->Kind == Op::Div && HasRemainder(Outer))
      Outer = Outer->Operands[0];
    return Outer->Kind == Op::Index;
  });
}

/// As `y[i * width + j]` does, whose rows may or may not overlap.
bool movesWithIteration(const Access &A) {
  const auto Strides = Polynomial::of(A.Offset).strides();
  if (!Strides)
    return hasAllCoordinates(A.Offset);
  return any_of(make_first_range(*Strides),
                [](Term Variable) { return Variable->Kind == Op::Index; });
}

bool isUpdateInPlace(const Access &Write, const Access &Read) {
  return distance(Write, Read) == 0 && movesWithIteration(Write);
}

} // namespace

std::optional<Refusal> findDependence(const std::vector<Site> &Sites,
                                      bool AreAllKnown) {
  const auto Unproven = [](const Instruction *At) {
    return refusalAt(
        At,
        "its schedule has one thread run certain iterations in "
        "order, and it may depend on that",
        "if it does not, leave the schedule to the implementation");
  };
  for (const Site &Write : Sites) {
    if (!Write.isBounded())
      return Unproven(Write.At);
    if (Write.Kind != Use::Read && any_of(Sites, [&](const Site &Other) {
          return Other.Array == Write.Array && !staysInIteration(Write, Other);
        }))
      return Unproven(Write.At);
  }
  return AreAllKnown ? std::nullopt : std::optional(Unproven(nullptr));
}

bool suggestsDependence(const std::vector<Site> &Sites) {
  return any_of(Sites, [&](const Site &Write) {
    if (Write.Kind == Use::Read || Write.At->isAtomic())
      return false;
    return (Write.Offset->has(Op::Index) && !movesWithIteration(Write)) ||
           any_of(Sites, [&](const Site &Read) {
             return Read.Kind == Use::Read && Read.Array == Write.Array &&
                    !isUpdateInPlace(Write, Read) &&
                    !(Write.isBounded() && staysInIteration(Write, Read));
           });
  });
}

} // namespace apollo
