// The arguments of sockets, children and clocks share a page with an array that
// kernels write. Some of these calls could not be made twice.
// RUN: %{heap-case} %s
// LAUNCHES: 17
#include "case.hpp"

#include <fcntl.h>
#include <pthread.h>
#include <sched.h>
#include <spawn.h>
#include <sys/epoll.h>
#include <sys/sendfile.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/un.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <ctime>

// What _FORTIFY_SOURCE calls in place of recvfrom.
ssize_t checked_recvfrom(int, void *, size_t, size_t, int, void *,
                         socklen_t *) asm("__recvfrom_chk");

namespace {

struct Simulation {
  char path[8] = "/";
  char command[8] = "exit 3";
  struct statx status;
  timespec time;
  cpu_set_t cores;
  sigset_t mask;
  flock lock;
  int ends[2];
  int type;
  sockaddr_un address;
  socklen_t size;
  char message[8];
  off_t offset;
  epoll_event event;
  int child_status;
  char buffer[512];
  double u[N];
  char stack[65536];
};

Simulation *s;

template <class Call> void check(const char *name, Call call) {
  double *u = s->u;
  forall<gpu_parallel_exec>(0, N, [=](int i) { u[i] += i % 7; });
  std::printf("%s %ld\n", name, static_cast<long>(call()));
}

} // namespace

int main() {
  s = new Simulation();
  check("statx", [] { return statx(0, s->path, 0, STATX_TYPE, &s->status); });
  check("clock",
        [] { return clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &s->time); });
  check("affinity",
        [] { return sched_getaffinity(0, sizeof(s->cores), &s->cores); });
  check("mask", [] { return pthread_sigmask(SIG_BLOCK, nullptr, &s->mask); });

  const int file = fileno(std::tmpfile());
  std::printf("%zd\n", write(file, "abcdef", 6));
  check("fcntl", [&] { return fcntl(file, F_GETLK, &s->lock); });

  check("socketpair",
        [] { return socketpair(AF_UNIX, SOCK_DGRAM, 0, s->ends); });
  const int sender = s->ends[0];
  const int receiver = s->ends[1];
  s->size = sizeof(s->type);
  check("getsockopt", [&] {
    return getsockopt(sender, SOL_SOCKET, SO_TYPE, &s->type, &s->size);
  });
  s->offset = 2;
  check("sendfile", [&] { return sendfile(sender, file, &s->offset, 3); });
  const int poller = epoll_create1(0);
  s->event.events = EPOLLIN | EPOLLONESHOT;
  check("epoll_ctl",
        [&] { return epoll_ctl(poller, EPOLL_CTL_ADD, receiver, &s->event); });
  check("epoll_wait", [&] { return epoll_wait(poller, &s->event, 1, 0); });
  s->size = sizeof(s->address);
  check("recvfrom", [&] {
    return checked_recvfrom(receiver, s->message, 7, 8, MSG_DONTWAIT,
                            &s->address, &s->size);
  });
  std::printf("%d %ld %s %u\n", s->type, s->offset, s->message, s->size);

  pid_t child = 0;
  check("posix_spawn", [&] {
    char shell[] = "/bin/sh";
    char flag[] = "-c";
    char *const arguments[] = {shell, flag, s->command, nullptr};
    return posix_spawn(&child, shell, nullptr, nullptr, arguments, environ);
  });
  check("wait4",
        [&] { return wait4(child, &s->child_status, 0, nullptr) == child; });
  std::printf("%d\n", WEXITSTATUS(s->child_status));
  if (fork() == 0)
    _exit(4);
  check("by number",
        [] { return syscall(SYS_wait4, -1, &s->child_status, 0, 0) > 0; });
  std::printf("%d\n", WEXITSTATUS(s->child_status));
  check("thread's affinity", [] {
    return pthread_getaffinity_np(pthread_self(), sizeof(s->cores), &s->cores);
  });

  // These two are used after the call has returned.
  const stack_t stack{s->stack, 0, sizeof(s->stack)};
  sigaltstack(&stack, nullptr);
  struct sigaction action = {};
  action.sa_handler = [](int) {};
  action.sa_flags = SA_ONSTACK;
  sigaction(SIGUSR1, &action, nullptr);
  check("signal stack", [] { return std::raise(SIGUSR1); });
  FILE *stream = std::tmpfile();
  std::setvbuf(stream, s->buffer, _IOFBF, sizeof(s->buffer));
  std::fputs("text", stream);
  check("setvbuf", [&] { return std::fflush(stream); });
  print("u", std::vector<double>(s->u, s->u + N));
}
