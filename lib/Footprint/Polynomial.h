// Terms multiplied out, to compare offsets and strides. Coefficients are modulo
// 2^64, as addresses are.
#pragma once

#include "Footprint/Term.h"

#include <cstdint>
#include <map>
#include <optional>
#include <vector>

namespace apollo {

class Polynomial {
public:
  /// Replaces a node by another before it is multiplied out, or returns it.
  using Rewrite = llvm::function_ref<Term(Term)>;

  explicit Polynomial(std::int64_t Constant = 0);
  static Polynomial of(Term T, Rewrite Replace = {});

  Polynomial operator+(const Polynomial &Other) const;
  Polynomial operator*(const Polynomial &Other) const;
  Polynomial operator-() const { return *this * Polynomial(-1); }
  Polynomial operator-(const Polynomial &Other) const { return *this + -Other; }
  bool operator==(const Polynomial &Other) const { return Sum == Other.Sum; }

  std::optional<std::int64_t> constant() const;

  /// The invariant stride of each index and counter. Nothing unless the
  /// polynomial is linear in them.
  std::optional<std::map<Term, Polynomial>> strides() const;

private:
  using Product = std::vector<Term>; ///< Sorted.

  void add(const Product &Factors, std::uint64_t Coefficient);

  std::map<Product, std::uint64_t> Sum;
};

} // namespace apollo
