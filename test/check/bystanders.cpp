// The strict device's heap behaves as the C library's, and other threads and
// processes can use it while a kernel runs.
// RUN: %{stock} %{host-device} %s %{runtime} -o %t
// RUN: clang -shared -fPIC %S/Inputs/no_keys.c -o %t.no_keys.so
// RUN: env APOLLO_CHECK=1 %t 2>&1 | FileCheck %s
// RUN: env APOLLO_CHECK=1 LD_PRELOAD=%t.no_keys.so %t 2>&1 | FileCheck %s
// RUN: not env APOLLO_CHECK=1 %t twice 2>&1 | grep 'frees memory that is not allocated'
// CHECK: apollo: checked 0 launches of 0 of 0 kernels, and 2 other launches
#include <malloc.h>
#include <sched.h>
#include <sys/prctl.h>
#include <sys/uio.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cassert>
#include <cerrno>
#include <csignal>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <new>
#include <random>
#include <thread>
#include <vector>

namespace {

bool holds_only(const char *bytes, std::size_t size, char value) {
  return std::count(bytes, bytes + size, value) == static_cast<long>(size);
}

/// Blocks keep their contents, and so never overlap, whatever comes and goes.
void churn(unsigned seed) {
  struct Block {
    char *bytes = nullptr;
    std::size_t size = 0;
  } blocks[50];
  std::mt19937 random(seed);
  for (int step = 0; step < 2000; ++step) {
    const char name = static_cast<char>(1 + (random() % 50));
    auto &[bytes, size] = blocks[name - 1];
    assert(holds_only(bytes, size, name));
    const std::size_t wanted = 1 + (random() % (1U << (random() % 17)));
    if (step % 3 == 0) {
      // NOLINTNEXTLINE(bugprone-suspicious-realloc-usage)
      bytes = static_cast<char *>(std::realloc(bytes, wanted));
      assert(holds_only(bytes, std::min(size, wanted), name));
    } else if (step % 3 == 1) {
      std::free(bytes);
      bytes = static_cast<char *>(std::calloc(wanted, 1));
      assert(holds_only(bytes, wanted, 0));
    } else {
      std::free(bytes);
      const std::size_t alignment = std::size_t{8} << (random() % 12);
      bytes = static_cast<char *>(memalign(alignment, wanted));
      assert(reinterpret_cast<std::uintptr_t>(bytes) % alignment == 0);
    }
    size = wanted;
    assert(malloc_usable_size(bytes) >= size);
    std::memset(bytes, name, size);
  }
  for (const Block &block : blocks)
    std::free(block.bytes);
}

void try_extremes() {
  constexpr std::size_t large = 20 << 20;
  for (int round = 0; round < 2; ++round) {
    auto *bytes = static_cast<char *>(std::calloc(large, 1));
    assert(bytes[large / 2] == 0);
    bytes[large / 2] = 1;
    std::free(bytes);
  }
  const volatile std::size_t too_much = SIZE_MAX - 8;
  void *block = nullptr;
  assert(std::malloc(too_much) == nullptr && errno == ENOMEM);
  assert(std::calloc(too_much, 2) == nullptr);
  assert(posix_memalign(&block, 24, 8) == EINVAL);
  assert(operator new(too_much, std::nothrow) == nullptr);
}

/// The flags are on the stack, which a kernel may touch.
template <class Work> void during_kernel(Work work) {
  std::atomic<bool> flags[2] = {false, false};
  std::thread other([&] {
    while (!flags[0])
      sched_yield();
    work();
    flags[1] = true;
  });
  std::atomic<bool> *shared = flags;
#pragma omp target is_device_ptr(shared)
  for (shared[0] = true; !shared[1];)
    sched_yield();
  other.join();
}

/// As MPI does with a large message.
void let_peer_read() {
  const std::vector<char> message(100000, 'm');
  const iovec remote{const_cast<char *>(message.data()), message.size()};
  int ready[2];
  assert(pipe(ready) == 0);
  const pid_t peer = fork();
  if (peer == 0) {
    std::vector<char> copy(message.size());
    assert(read(ready[0], copy.data(), 1) == 1);
    const iovec local[] = {{copy.data(), 10}, {&copy[10], copy.size() - 10}};
    const ssize_t done = process_vm_readv(getppid(), local, 2, &remote, 1, 0);
    const bool is_forbidden = done < 0 && errno != EFAULT;
    _exit(copy == message || is_forbidden ? 0 : 1);
  }
  // Some systems let a child read its parent only if that agrees.
  prctl(PR_SET_PTRACER, peer);
  during_kernel([&] {
    int status = -1;
    assert(write(ready[1], "!", 1) == 1);
    assert(waitpid(peer, &status, 0) == peer && status == 0);
  });
}

int *counter = new int[5000]();

} // namespace

int main(int argc, char **) {
  if (argc > 1) {
    void *volatile block = std::malloc(10000);
    std::free(block);
    std::free(block); // NOLINT(clang-analyzer-unix.Malloc)
  }
  try_extremes();
  let_peer_read();
  during_kernel([] {
    std::thread second(churn, 2);
    churn(1);
    second.join();
  });
  // A signal handler starts with no right to any protection key.
  std::signal(SIGUSR1, [](int) { ++*counter; });
  std::raise(SIGUSR1);
  assert(*counter == 1);
}
