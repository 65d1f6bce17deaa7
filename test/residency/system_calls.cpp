// The kernel reads and writes an array whose values are on the device.
// RUN: %{heap-case} %s
// LAUNCHES: 12
#include "case.hpp"

#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <fstream>
#include <string>
#include <thread>

static std::vector<double> u;
static constexpr long bytes = N * sizeof(double);

static void advance() {
  double *x = u.data();
  forall<gpu_parallel_exec>(0, N, [=](int i) { x[i] += i % 7; });
}

template <class Call> static void check(const char *name, Call call) {
  advance();
  std::printf("%ld ", static_cast<long>(call()));
  print(name, u);
}

int main() {
  u = filled(N, 1);
  char *raw = reinterpret_cast<char *>(u.data());
  FILE *stream = std::tmpfile();
  static const int file = fileno(stream);
  const std::string path = "/proc/self/fd/" + std::to_string(file);
  const iovec parts[] = {{raw + 50000, 8000}, {raw + 8, 16000}};

  check("fwrite", [&] { return std::fwrite(raw, 1, bytes, stream); });
  std::fseek(stream, 0, SEEK_SET);
  check("fread", [&] { return std::fread(raw + 80, 8, 9000, stream); });
  check("pwritev", [&] { return pwritev(file, parts, 2, 800); });
  check("preadv", [&] { return preadv(file, parts, 2, 0); });
  check("syscall",
        [&] { return syscall(SYS_pread64, file, raw + 8000, 80000, 8); });
  check("ofstream",
        [&] { return std::ofstream(path).write(raw, bytes).good(); });
  check("ifstream",
        [&] { return std::ifstream(path).read(raw, bytes).good(); });

  // A handler writes a checkpoint.
  std::signal(SIGUSR1, [](int) {
    // NOLINTNEXTLINE(bugprone-signal-handler)
    if (pwrite(file, u.data(), bytes, 0) != bytes)
      _exit(3);
  });
  check("handler", [] { return std::raise(SIGUSR1); });
  check("pread", [&] { return pread(file, raw, bytes, 0); });

  // A read waits for its data while kernels use the rest of its page.
  int ends[2];
  socketpair(AF_UNIX, SOCK_STREAM, 0, ends);
  advance();
  std::thread reader([&] { recv(ends[0], raw + bytes - 16, 16, MSG_WAITALL); });
  for (int round = 0; round < 20; ++round)
    forall<gpu_parallel_exec>(0, N - 2, [&](int i) { u[i] += 1; });
  send(ends[1], raw + 40000, 16, 0);
  reader.join();

  check("parent", [] {
    std::fflush(stdout);
    if (fork() == 0) {
      u[5] = 0;
      print("child", u);
      u = std::vector<double>();
      std::fflush(stdout);
      _exit(0);
    }
    int status = 1;
    wait(&status);
    return status;
  });
  advance();
  std::atexit([] { print("at exit", u); });
}
