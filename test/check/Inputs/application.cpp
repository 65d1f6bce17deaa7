// Prints how it was started, and launches a kernel of each fate.
#include <apollo/apollo.hpp>

#include <cstdio>
#include <cstdlib>
#include <vector>
using namespace apollo;

namespace {

double twice(double value) { return 2 * value; }
double (*volatile unseen)(double) = twice;

struct LastWords {
  ~LastWords() {
    std::vector<int> x(100);
    forall<auto_exec>(0, 100, [&](int i) { x[i] = i; });
  }
} last_words;

} // namespace

extern "C" void simulate() {
  std::vector<double> x(100);
  for (int step = 0; step < 50; ++step)
    forall<auto_exec>(0, 100, [&](int i) { x[i] += 1; });
  forall<auto_exec>(0, 100, [&](int i) { x[i] = unseen(x[i]); });
  const Resident keep(x.data(), x.size());
  forall<cpu_parallel_exec>(0, 100, [&](int i) { x[i] += 1; });
  std::printf("result %g\n", x[99]);
}

int main(int argc, char **argv) {
  std::printf("arguments");
  for (int i = 0; i < argc; ++i)
    std::printf(" [%s]", argv[i]);
  std::printf("\n");
  std::fflush(stdout);
  if (std::system("echo \"child has [${LD_PRELOAD-none}]\"; env | grep ^_AP") <
      0)
    return 2;
  simulate();
  const char *status = std::getenv("STATUS");
  return status != nullptr ? std::atoi(status) : 0;
}
