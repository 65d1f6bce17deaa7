// Threads launch on parts of one array that share pages, while others count in
// the gaps, read and write files, and take signals.
// RUN: %{heap-case} %s
// LAUNCHES: 300
#include "case.hpp"

#include <sys/time.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <cstdlib>
#include <thread>

constexpr int workers = 3;
constexpr int share = 700;
constexpr int rounds = 100;

static double *shared;
static std::atomic<bool> has_failed{false};

/// The last of each share is a gap, and so is the very last.
static void work(int number) {
  double *mine = shared + (std::ptrdiff_t{number} * share);
  FILE *file = std::tmpfile();
  for (int round = 0; round < rounds; ++round) {
    std::vector<double> step(share + round, round % 3);
    const double *by = step.data();
    forall<gpu_parallel_exec>(0, share - 1, [=](int i) { mine[i] += by[i]; });
    if (round % 3 == number)
      mine[round] += mine[share - 2 - round];
    if (round % 7 == number && (pwrite(fileno(file), mine, 800, 0) != 800 ||
                                pread(fileno(file), mine + 200, 800, 0) != 800))
      has_failed = true;
  }
  std::fclose(file);
}

int main() {
  auto values = filled((workers * share) + 1, 1);
  shared = values.data();
  values.back() = 42;
  struct sigaction action = {};
  action.sa_flags = SA_RESTART;
  action.sa_handler = [](int) {
    if (shared[std::ptrdiff_t{workers} * share] != 42)
      has_failed = true;
  };
  sigaction(SIGALRM, &action, nullptr);
  itimerval timer{{0, 500}, {0, 500}};
  setitimer(ITIMER_REAL, &timer, nullptr);

  std::vector<std::thread> threads;
  for (int number = 0; number < workers; ++number) {
    threads.emplace_back(work, number);
    threads.emplace_back([number] {
      volatile double &counter = shared[((number + 1) * share) - 1];
      for (int count = 0; count < 2000; ++count) {
        counter = counter + 1;
        std::this_thread::yield();
      }
    });
  }
  for (std::thread &thread : threads)
    thread.join();
  timer = {};
  setitimer(ITIMER_REAL, &timer, nullptr);
  print("values", values);
  return has_failed ? 1 : 0;
}
