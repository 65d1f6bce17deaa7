// Launches one kernel on patches of two sizes. Its argument says what else.
#include <apollo/apollo.hpp>

#include <omp.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cfenv>
#include <cstdio>
#include <string>
#include <thread>
#include <vector>
using namespace apollo;

#ifndef STEP
#define STEP 1
#endif

/// As simulations turn on. The runtime marks missing features with NaN.
constexpr int traps = FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW;

enum class Material : char { air, steel };

/// Prints the thread that ran the last iteration, whenever that changes.
void advance(std::vector<int> &x, int *last_owner = nullptr) {
  int *data = x.data();
  int owner = 0;
  const int size = static_cast<int>(x.size());
  int *end = &owner;
  // A launch under traps is not tuned.
  fedisableexcept(traps);
  forall<auto_exec>(0, size, [=](int i) {
    data[i] += STEP;
    if (i == size - 1)
      end[i - (size - 1)] = omp_get_thread_num();
  });
  feclearexcept(traps);
  feenableexcept(traps);
  if (last_owner != nullptr && *last_owner != owner)
    std::printf("launch %d: thread %d\n", data[0], *last_owner = owner);
}

int main(int argc, char **argv) {
  feenableexcept(traps);
  const std::string task = argc > 1 ? argv[1] : "";
  std::vector<int> small(10), large(5000);
  int owner = -1;
  set_feature("problem_name", std::string("=sedov, \"small\""));
  for (int step = 0; step < 300; ++step) {
    set_feature("timestep", step);
    if (step == 100)
      set_feature("material", Material::steel);
    if (step == 200)
      unset_feature("material");
    if (task == "own" && step == 250)
      set_thread_feature("timestep", 0);
    if (task == "own" && step == 270)
      unset_thread_feature("timestep");
    if (task == "own" && step == 280)
      std::thread([] { set_thread_feature("timestep", 0); }).join();
    advance(small, task == "small" ? &owner : nullptr);
    advance(large, task == "own" ? &owner : nullptr);
  }
  std::printf("result %d %d\n", small.back(), large.back());
  std::fflush(stdout);

  if (task == "fork" && fork() == 0) {
    std::vector<int> tiny(2);
    for (int step = 0; step < 10; ++step)
      advance(tiny);
  }
  wait(nullptr);
}
