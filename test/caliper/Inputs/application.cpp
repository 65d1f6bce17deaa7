// An annotated application. Only its second loop has the attribute `level`.
#include <apollo/apollo.hpp>
#include <caliper/cali.h>

#include <vector>

static void add_one(double *x, int n) {
  apollo::forall<apollo::auto_exec>(0, n, [=](int i) { x[i] += 1; });
}

int main() {
  std::vector<double> x(100);
  cali_begin_region("main");
  cali_begin_region("step");
  for (int launch = 0; launch < 400; ++launch)
    add_one(x.data(), 100);
  const cali_id_t level =
      cali_create_attribute("level", CALI_TYPE_INT, CALI_ATTR_ASVALUE);
  for (int launch = 0; launch < 300; ++launch) {
    cali_begin_int(level, launch % 3);
    add_one(x.data(), 100);
    cali_end(level);
  }
  cali_end_region("step");
  cali_end_region("main");
  return x[0] == 700 && x[99] == 700 ? 0 : 1;
}
