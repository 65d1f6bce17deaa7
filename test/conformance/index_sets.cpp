// EVERY-VARIANT
// LAUNCHES: 2
#include "case.hpp"

int main() {
  auto values = filled(N, 1);
  double *x = values.data();
  std::vector<int> material;
  for (int i = 15000; i < N; i += 1 + i % 4)
    material.push_back(i);
  IndexSet region;
  region.push_back(RangeSegment(100, 6000));
  region.push_back(RangeStrideSegment(7000, 14000, 3));
  region.push_back(ListSegment(material.data(), material.size()));
  forall<auto_exec>(region, [=](int i) { x[i] = -x[i]; });
  forall<auto_exec>(ListSegment(material.data(), material.size()),
                    [=](int i) { x[i] += i; });
  print("x", values);
}
