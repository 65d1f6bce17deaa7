// Version 0.1.0 stored the files beside this one for it. Change none of them.
#include <apollo/apollo.hpp>

#include <vector>

#ifndef FACTOR
#define FACTOR 3
#endif

void advance(std::vector<double> &cells) {
  double *x = cells.data();
  apollo::forall<apollo::auto_exec>(0, static_cast<int>(cells.size()),
                                    [=](int i) { x[i] = 1 / (x[i] + FACTOR); });
}

int main() {
  std::vector<double> small(10), large(200000);
  apollo::set_feature("problem_name", "=sedov, \"small\"");
  for (int step = 0; step < 48; ++step) {
    apollo::set_feature("timestep", step);
    advance(small);
    advance(large);
  }
}
