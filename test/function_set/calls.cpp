// A function set behaves like a function, whatever its method and the mode.
//
// RUN: g++ -std=c++17 -Wall -Wextra -Werror -pthread -I%{build}/include %s %{runtime} -o %t
// RUN: rm -rf %t.dir
// RUN: %t 2>&1 | FileCheck %s --check-prefixes=TUNE,CHECK --implicit-check-not=apollo:
// RUN: env APOLLO_DIR=%t.dir APOLLO_REPORT=1 %t 2>/dev/null | FileCheck %s
// RUN: env APOLLO_DIR=%t.dir APOLLO_MODE=record %t 2>&1 | FileCheck %s --implicit-check-not=apollo:
// RUN: env APOLLO_MODE=off %t 2>&1 | FileCheck %s --implicit-check-not=apollo:
//
// TUNE-COUNT-4: apollo: warning: function set {{.}}throwing{{.}}: {{.}}broken{{.}} has only thrown at size 1,
// CHECK: all hold
#include <apollo/function_set.hpp>

#include <atomic>
#include <cassert>
#include <cmath>
#include <cstdio>
#include <stdexcept>
#include <thread>

using apollo::FunctionSet;
using apollo::TuningMethod;

thread_local double now = 0;
double simulated_clock() { return now; }

struct Immovable {
  explicit Immovable(int value) : value(value) {}
  Immovable(Immovable &&) = delete;
  int value;
};

void passes_values_through(TuningMethod method) {
  using Box = std::unique_ptr<int>;
  FunctionSet<Box(Box)> moving("moving", method);
  FunctionSet<int &(int &, std::string &&)> referring("referring", method);
  FunctionSet<Immovable(int)> making("making", method);
  for (const char *name : {"one", "other"}) {
    moving.add(name, [](Box box) { return box; });
    referring.add(name,
                  [](int &calls, std::string &&) -> int & { return ++calls; });
    making.add(name, [](int value) { return Immovable(value); });
  }
  int calls = 0;
  for (int i = 0; i < 100; ++i) {
    assert(*moving(std::make_unique<int>(i)) == i);
    assert(&referring.call(i, calls, "text") == &calls && calls == i + 1);
    assert(making.call(UINT64_MAX, i).value == i);
  }
  const auto moved = std::move(making);
  assert(moved(7).value == 7);
}

void passes_exceptions_through(TuningMethod method) {
  FunctionSet<void(bool)> set("throwing", method);
  set.set_clock(simulated_clock);
  int broken_calls = 0;
  set.add("working", [](bool is_bad) {
    now += 1e-2;
    if (is_bad)
      throw 1;
  });
  set.add("broken", [&](bool) { throw ++broken_calls; });
  int caught = 0;
  int returned = 0;
  for (int i = 0; i < 300; ++i)
    try {
      set(i >= 200 && i < 250);
      ++returned;
    } catch (int) {
      ++caught;
    }
  assert(caught >= 50 && caught <= 50 + broken_calls && returned > 100);
}

void recurses_in_threads(TuningMethod method) {
  FunctionSet<long(int)> fibonacci("fibonacci", method);
  std::atomic<long> calls{0};
  for (int i = 0; i < 6; ++i)
    fibonacci.add(std::to_string(i),
                  [&](int n) {
                    ++calls;
                    return n < 2 ? n
                                 : fibonacci.call(n, n - 1) + fibonacci(n - 2);
                  },
                  {{"half", i / 3}});
  std::vector<std::thread> threads;
  for (int i = 0; i < 4; ++i)
    threads.emplace_back([&] {
      assert(fibonacci(15) == 610);
      fibonacci.winner();
    });
  for (std::thread &thread : threads)
    thread.join();
  assert(calls == 4 * 1973);
}

template <class Error, class Action> void refuses(Action action) {
  try {
    action();
  } catch (const Error &) {
    return;
  }
  assert(false);
}

void refuses_misuse(TuningMethod method) {
  using Invalid = std::invalid_argument;
  refuses<Invalid>([&] { FunctionSet<int()>("", method); });
  FunctionSet<int()> set("misused", method);
  refuses<std::logic_error>([&] { set(); });
  const auto wrong = [] { return 0; };
  set.add("one", [] { return 1; }, {{"kind", "text"}});
  refuses<Invalid>([&] { set.add("one", wrong); });
  refuses<Invalid>([&] { set.add("", wrong); });
  refuses<Invalid>([&] { set.add("\xff", wrong); });
  refuses<Invalid>([&] { set.add("null", nullptr); });
  refuses<Invalid>([&] { set.add("nan", wrong, {{"a", NAN}}); });
  refuses<Invalid>([&] { set.add("twice", wrong, {{"a", 0}, {"a", 1}}); });
  set.add("another", [] { return 1; });
  assert(set() == 1);
  refuses<std::logic_error>([&] { set.add("late", wrong); });
  set.set_clock([] { return std::nan(""); });
  for (int i = 0; i < 20; ++i)
    assert(set() == 1);
}

int main() {
  for (const auto method :
       {TuningMethod::online, TuningMethod::brute_force,
        TuningMethod::by_attribute, TuningMethod::factorial}) {
    passes_values_through(method);
    passes_exceptions_through(method);
    recurses_in_threads(method);
    refuses_misuse(method);
  }
  std::puts("all hold");
}
