// An object has an array that kernels write, and on the same page the paths,
// structs and locks that it hands to the system.
// RUN: %{heap-case} %s
// LAUNCHES: 16
#include "case.hpp"

#include <fcntl.h>
#include <poll.h>
#include <semaphore.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/utsname.h>
#include <unistd.h>

#include <atomic>
#include <condition_variable>
#include <csignal>
#include <fstream>
#include <mutex>
#include <shared_mutex>
#include <thread>

namespace {

struct Simulation {
  char path[64];
  char command[8] = "exit 3";
  struct stat status;
  rusage usage;
  utsname system;
  int ends[2];
  int waiting;
  pollfd watched;
  std::mutex mutex;
  std::shared_mutex readers;
  std::condition_variable condition;
  sem_t semaphore;
  double u[N];
};

Simulation *s;

void advance() {
  double *u = s->u;
  forall<gpu_parallel_exec>(0, N, [=](int i) { u[i] += i % 7; });
}

template <class Call> void check(const char *name, Call call) {
  advance();
  std::printf("%s %ld\n", name, static_cast<long>(call()));
}

/// After a signal, the system looks at the lock again.
template <class Wait, class Wake>
void check_wait(const char *name, Wait wait, Wake wake) {
  const auto pause = [] { usleep(20000); };
  std::atomic<bool> has_woken{false};
  std::thread waiter([&] {
    wait();
    has_woken = true;
  });
  pause();
  advance();
  pthread_kill(waiter.native_handle(), SIGUSR1);
  pause();
  std::printf("%s %d\n", name, static_cast<int>(has_woken));
  wake();
  waiter.join();
}

} // namespace

int main() {
  s = new Simulation();
  std::snprintf(s->path, sizeof(s->path), "/proc/self/fd/%d",
                fileno(std::tmpfile()));
  check("ofstream", [] { return (std::ofstream(s->path) << "four").good(); });
  check("fopen", [] {
    FILE *stream = std::fopen(s->path, "r");
    return stream != nullptr && std::fclose(stream) == 0;
  });
  check("open", [] { return close(open(s->path, O_RDONLY)); });
  check("stat", [] { return stat(s->path, &s->status); });
  check("size", [] { return s->status.st_size; });
  check("getrusage", [] { return getrusage(RUSAGE_SELF, &s->usage); });
  check("system", [] { return std::system(s->command); });
  check("by number", [] { return syscall(SYS_uname, &s->system); });
  check("pipe", [] { return pipe(s->ends); });
  const int pipe_out = s->ends[0];
  s->watched = {pipe_out, POLLIN, 0};
  check("write", [] { return write(s->ends[1], "abc", 3); });
  check("poll", [] { return poll(&s->watched, 1, 0); });
  check("ioctl", [&] { return ioctl(pipe_out, FIONREAD, &s->waiting); });
  check("waiting", [] { return s->waiting; });
  check("mlock", [] { return mlock(s->u, 8000) + munlock(s->u, 8000); });

  std::signal(SIGUSR1, [](int) {});
  s->mutex.lock();
  check_wait(
      "mutex", [] { const std::lock_guard lock(s->mutex); },
      [] { s->mutex.unlock(); });
  s->readers.lock();
  check_wait(
      "shared mutex", [] { const std::shared_lock lock(s->readers); },
      [] { s->readers.unlock(); });
  static bool is_ready = false;
  check_wait(
      "condition",
      [] {
        std::unique_lock lock(s->mutex);
        s->condition.wait(lock, [] { return is_ready; });
      },
      [] {
        const std::lock_guard lock(s->mutex);
        is_ready = true;
        s->condition.notify_one();
      });
  sem_init(&s->semaphore, 0, 0);
  check_wait(
      "semaphore", [] { sem_wait(&s->semaphore); },
      [] { sem_post(&s->semaphore); });
  print("u", std::vector<double>(s->u, s->u + N));
}
