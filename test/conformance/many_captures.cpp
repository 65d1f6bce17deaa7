// More arrays and scalars than a GPU's parallel region takes arguments.
// LAUNCHES: 2
#include "case.hpp"

#define SIX(F, p) F(p##0) F(p##1) F(p##2) F(p##3) F(p##4) F(p##5)
#define ALL(F) SIX(F, 1) SIX(F, 2) SIX(F, 3) SIX(F, 4)
#define DECLARE(k)                                                             \
  auto values##k = filled(N, k);                                               \
  double *array##k = values##k.data();                                         \
  float weight##k = k / 4.0F;
#define WEIGH(k) +(weight##k * array##k[i])
#define UPDATE(k) array##k[i] += small * flag + out[i] + k;
#define PRINT(k) print(#k, values##k);

int main() {
  ALL(DECLARE)
  auto sums = filled(N, 0);
  double *out = sums.data();
  signed char small = -3;
  bool flag = true;
  forall<gpu_parallel_exec>(0, N, [=](int i) { out[i] = ALL(WEIGH); });
  forall<gpu_parallel_exec>(0, N, [&](int i) { ALL(UPDATE) });
  print("sums", sums);
  ALL(PRINT)
}
