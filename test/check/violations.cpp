// Each way to reach host memory from the device ends the program, and is named.
// RUN: %{apollo} -g %s %S/Inputs/load.cpp -o %t
// RUN: clang -shared -fPIC %S/Inputs/no_keys.c -o %t.no_keys.so
// DEFINE: %{check} = env APOLLO_CHECK=1 KMP_BLOCKTIME=0 OMP_NUM_THREADS=2
// DEFINE: %{keys} =
// DEFINE: %{fails} = sh -c '"$@" 2>&1; echo "status $?"' - %{check} %{keys} %t
// DEFINE: %{expect} = FileCheck %s --check-prefixes
// DEFINE: %{all} = \
// DEFINE:   for how in new vector malloc calloc realloc aligned aligned-new; do \
// DEFINE:     %{fails} kernel $how 20000 | %{expect}=KERNEL,BLOCK || exit; done && \
// DEFINE:   %{fails} nested new 20000 | %{expect}=KERNEL,BLOCK && \
// DEFINE:   %{fails} worker new 20000 | %{expect}=REGION,BLOCK && \
// DEFINE:   %{fails} memcpy new 20000 | %{expect}=REGION && \
// DEFINE:   %{fails} handler new 20000 | %{expect}=KERNEL,BLOCK && \
// DEFINE:   %{fails} freed malloc 20000 | %{expect}=KERNEL,FREED && \
// DEFINE:   %{fails} transfer new 20000 | %{expect}=TRANSFER && \
// DEFINE:   %{fails} crash new 20000 | %{expect}=CRASH
// RUN: %{all}
// RUN: env OMP_NUM_TEAMS=2 KMP_TEAMS_THREAD_LIMIT=4 %{fails} kernel new 20000 | %{expect}=KERNEL,BLOCK
// RUN: %if protection-keys %{ %{fails} kernel new 3 | %{expect}=KERNEL,SMALL %}
// REDEFINE: %{keys} = LD_PRELOAD=%t.no_keys.so
// RUN: %{all}

// The place of the allocation leads to its line.
// RUN: %{fails} kernel malloc 20000 | sed -n 's/.*allocated at .*+//p' \
// RUN:   | llvm-addr2line -e %t | %{expect}=SITE
#include <apollo/apollo.hpp>

#include <csignal>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <new>
#include <string>
#include <vector>

#pragma omp declare target
double load(std::uintptr_t address);
#pragma omp end declare target

namespace {

void *allocate(const std::string &how, std::size_t count) {
  const std::size_t size = count * sizeof(double);
  if (how == "vector")
    return (new std::vector<double>(count))->data();
  if (how == "malloc")
    return std::malloc(size); // SITE: violations.cpp:[[@LINE]]
  if (how == "calloc")
    return std::calloc(count, sizeof(double));
  if (how == "realloc")
    return std::realloc(std::malloc(1), size);
  if (how == "aligned")
    return std::aligned_alloc(256, size);
  if (how == "aligned-new")
    return new (std::align_val_t{256}, std::nothrow) double[count];
  return new double[count];
}

void peek(std::uintptr_t address) {
  std::vector<double> out(100);
  // KERNEL: apollo: error: the kernel at {{.*}}violations.cpp:[[@LINE+1]]:{{[0-9]+}} in {{.*}}peek touched host memory
  apollo::forall<apollo::gpu_parallel_exec>(0, 100, [&](int i) {
    if (i == 99 && address != 0)
      out[i] = load(address);
  });
}

void *never_freed;

void on_crash(int) {
  std::puts("the program's own handler");
  std::fflush(stdout);
  std::_Exit(3);
}

} // namespace

int main(int, char **argv) {
  const std::string fault = argv[1];
  const std::size_t count = std::stoul(argv[3]);
  auto *x = static_cast<double *>(allocate(argv[2], count));
  never_freed = x;
  const auto last = reinterpret_cast<std::uintptr_t>(x + count - 1);
  // REGION: apollo: error: the target construct at {{.*}}violations{{.*}}+0x{{.*}} touched host memory
  // BLOCK-NEXT: 0x{{[0-9a-f]+}} is at offset 159992 of a block of 160000 bytes at 0x
  // BLOCK-NEXT: that was allocated at {{.*}}violations{{.*}}+0x
  // BLOCK:      status 86
  // SMALL-NEXT: is at offset 16 of a block of 24 bytes
  // FREED-NEXT: is at offset 159992 of a freed block of 160000 bytes

  peek(0);
  if (fault == "handler" || fault == "crash")
    std::signal(SIGSEGV, on_crash);
  if (fault == "freed")
    std::free(x);

  if (fault == "nested") {
#pragma omp parallel num_threads(2)
#pragma omp single
    peek(last);
  } else if (fault == "worker") {
#pragma omp target parallel for num_threads(2)
    for (int i = 0; i < 2; ++i)
      if (i == 1)
        load(last);
  } else if (fault == "memcpy") {
#pragma omp target firstprivate(count) is_device_ptr(x)
    {
      char copy[4096];
      std::memcpy(copy, x, count % sizeof(copy));
    }
  } else if (fault == "transfer") {
    // TRANSFER: the kernel at {{.*}}violations.cpp:[[@LINE+4]]:{{.*}} transfers 160008 bytes that are not within one host allocation
    // TRANSFER-NEXT: is at offset 0 of a block of 160000 bytes
    // TRANSFER: status 86
    apollo::forall<apollo::gpu_parallel_exec>(0, 20001,
                                              [=](int i) { x[i] = 1; });
  } else {
    // CRASH: the program's own handler
    // CRASH: status 3
    peek(fault == "crash" ? 8 : last);
  }
}
