// Loops that wait for known times, so that their order in a profile is sure.
#include <omp.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <string>

double values[100];

namespace a_very_long_namespace::with_another_inside::and_a_third {
void cheap_loop_with_a_name_that_no_terminal_has_the_room_for() {
#pragma omp parallel for
  for (int i = 0; i < 100; ++i)
    values[i] += 1;
}
} // namespace a_very_long_namespace::with_another_inside::and_a_third

void costly_and_left() {
#pragma omp parallel for
  for (int i = 0; i < 2; ++i)
    usleep(100000 + omp_get_thread_num());
}

void cheap_and_left() {
#pragma omp parallel for ordered
  for (int i = 0; i < 100; ++i) {
#pragma omp ordered
    values[i] += 1;
  }
}

void region() {
#pragma omp parallel
  {
#pragma omp for
    for (int i = 0; i < 100; ++i)
      values[i] += 1;
#pragma omp for
    for (int i = 0; i < 100; ++i)
      values[i] -= 1;
  }
}

int main(int argc, char **argv) {
  using namespace a_very_long_namespace::with_another_inside::and_a_third;
  const std::string act = argc > 1 ? argv[1] : "";
  const char *mode = std::getenv("APOLLO_MODE");
  const bool is_off = mode != nullptr && mode == std::string("off");
  for (int step = 0; step < 1234; ++step)
    cheap_loop_with_a_name_that_no_terminal_has_the_room_for();
  cheap_and_left();
  region();
  if (act == "wait")
    costly_and_left();
  if (act == "gain" && is_off)
    usleep(300000);
  if (act == "read" && std::getchar() != 'x')
    return 4;
  if (act == "fail" && !is_off)
    return std::fputs("it went wrong\n", stderr), 3;
  std::printf("total %g\nprocess %d took %.9f s\n",
              values[0] + (act == "differ" && !is_off ? 1 : 0), getpid(),
              omp_get_wtime() - static_cast<long>(omp_get_wtime()));
}
