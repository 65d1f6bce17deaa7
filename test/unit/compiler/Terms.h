// A fixture with shorthands for building terms.
#pragma once

#include "Footprint/Term.h"

#include <gtest/gtest.h>

namespace apollo {

class Terms : public testing::Test {
protected:
  Term num(std::int64_t Value) { return Pool.constant(Value); }
  Term add(Term Left, Term Right) { return Pool.make(Op::Add, Left, Right); }
  Term sub(Term Left, Term Right) { return Pool.make(Op::Sub, Left, Right); }
  Term mul(Term Left, Term Right) { return Pool.make(Op::Mul, Left, Right); }
  Term less(Term Left, Term Right) { return Pool.make(Op::Less, Left, Right); }

  TermPool Pool;
  const Term I = Pool.index(32, true);
  const Term N = Pool.input(1, 32);
  const Term M = Pool.input(2, 32);
};

} // namespace apollo
