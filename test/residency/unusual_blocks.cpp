// Blocks that hold more than an array, or that the program manages itself.
// RUN: %{heap-case} %s
// LAUNCHES: 6
#include "case.hpp"

#include <pthread.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <ucontext.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <memory>
#include <mutex>

static void advance(double *x, int count) {
  forall<gpu_parallel_exec>(0, count, [=](int i) { x[i] += i; });
}

static void lock_in_fork_handler() {
  struct Solver {
    std::mutex mutex;
    double x[1000] = {};
  };
  static const auto solver = std::make_unique<Solver>();
  const auto unlock = [] { solver->mutex.unlock(); };
  pthread_atfork([] { solver->mutex.lock(); }, unlock, unlock);
  advance(solver->x, 1000);
  if (fork() == 0)
    _exit(0);
  wait(nullptr);
  print("solver", solver->x, 1000);
}

static void stack_of_coroutine() {
  static ucontext_t outer;
  static ucontext_t inner;
  static double *lent;
  std::vector<char> stack(std::size_t{1} << 21U);
  getcontext(&inner);
  inner.uc_stack = {stack.data(), 0, stack.size()};
  inner.uc_link = &outer;
  makecontext(
      &inner,
      [] {
        double local[2000] = {};
        lent = local;
        swapcontext(&inner, &outer);
        advance(local, 2000);
        print("local", local, 2000);
        lent = nullptr;
      },
      0);
  swapcontext(&outer, &inner);
  advance(lent, 2000);
  swapcontext(&outer, &inner);
}

/// The kernel's section seems to reach into the stream's buffer.
static void neighbour_of_masked_array() {
  std::vector<double> values(1000, 1);
  std::vector<char> buffer(8192);
  FILE *file = std::tmpfile();
  std::setvbuf(file, buffer.data(), _IOFBF, buffer.size());
  std::fputs("text", file);
  // Its section also reaches beyond the end of the heap.
  std::vector<char> mask(400000);
  std::fill_n(mask.begin(), values.size(), 1);
  double *x = values.data();
  forall<gpu_parallel_exec>(0, 400000, [&](int i) {
    if (mask[i] != 0)
      x[i] += i;
  });
  std::printf("%d ", std::fclose(file));
  print("masked", values);
}

static void pool_that_discards() {
  constexpr std::size_t bytes = 65536;
  auto *x = static_cast<double *>(std::aligned_alloc(bytes, bytes));
  std::fill_n(x, 8192, 1);
  advance(x, 8192);
  x[0] = 5;
  madvise(x, bytes / 2, MADV_DONTNEED);
  advance(x, 8192);
  print("pool", x, 8192);
  std::free(x);
}

int main() {
  neighbour_of_masked_array();
  lock_in_fork_handler();
  stack_of_coroutine();
  pool_that_discards();
}
