#include "Footprint/Polynomial.h"

#include "llvm/ADT/STLExtras.h"

namespace apollo {
namespace {

/// A longer expansion is left as one factor.
constexpr std::size_t MostProducts = 64;

} // namespace

Polynomial::Polynomial(std::int64_t Constant) { add({}, Constant); }

Polynomial Polynomial::of(Term Root, Rewrite Replace) {
  std::map<Term, Polynomial> Expanded;
  forEachNode(Root, [&](Term T) {
    const auto Operand = [&](unsigned I) -> const Polynomial & {
      return Expanded.at(T->Operands[I]);
    };
    std::optional<Polynomial> Result;
    if (const Term Other = Replace ? Replace(T) : T; Other != T)
      Result = Expanded.at(Other);
    else if (const auto Value = T->constant())
      Result = Polynomial(*Value);
    else if (T->Kind == Op::Add)
      Result = Operand(0) + Operand(1);
    else if (T->Kind == Op::Sub)
      Result = Operand(0) - Operand(1);
    else if (T->Kind == Op::Mul)
      Result = Operand(0) * Operand(1);
    else if ((T->Kind == Op::AsSigned || T->Kind == Op::AsUnsigned) &&
             T->Operands[1]->constant() == 64)
      Result = Operand(0);

    if (!Result || Result->Sum.size() > MostProducts)
      Result.emplace().add({T}, 1);
    Expanded.emplace(T, std::move(*Result));
  });
  return Expanded.at(Root);
}

Polynomial Polynomial::operator+(const Polynomial &Other) const {
  Polynomial Result = *this;
  for (const auto &[Factors, Coefficient] : Other.Sum)
    Result.add(Factors, Coefficient);
  return Result;
}

Polynomial Polynomial::operator*(const Polynomial &Other) const {
  Polynomial Result;
  for (const auto &[Left, LeftCoefficient] : Sum) {
    for (const auto &[Right, RightCoefficient] : Other.Sum) {
      Product Factors = Left;
      llvm::append_range(Factors, Right);
      llvm::sort(Factors);
      Result.add(Factors, LeftCoefficient * RightCoefficient);
    }
  }
  return Result;
}

std::optional<std::int64_t> Polynomial::constant() const {
  if (Sum.empty())
    return 0;
  if (Sum.size() == 1 && Sum.begin()->first.empty())
    return static_cast<std::int64_t>(Sum.begin()->second);
  return std::nullopt;
}

std::optional<std::map<Term, Polynomial>> Polynomial::strides() const {
  std::map<Term, Polynomial> Strides;
  for (const auto &[Factors, Coefficient] : Sum) {
    Product Invariant;
    Term Variable = nullptr;
    for (const Term Factor : Factors) {
      if (Factor->isInvariant())
        Invariant.push_back(Factor);
      else if (Variable != nullptr ||
               (Factor->Kind != Op::Index && Factor->Kind != Op::Counter))
        return std::nullopt;
      else
        Variable = Factor;
    }
    if (Variable != nullptr)
      Strides[Variable].add(Invariant, Coefficient);
  }
  return Strides;
}

void Polynomial::add(const Product &Factors, std::uint64_t Coefficient) {
  Sum[Factors] += Coefficient;
  if (Sum[Factors] == 0)
    Sum.erase(Factors);
}

} // namespace apollo
