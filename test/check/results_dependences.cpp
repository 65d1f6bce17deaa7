// APOLLO_CHECK=results finds iterations that depend on each other, in a single
// launch, on one thread and with no offload target.
// RUN: apollo-c++ -std=c++17 --apollo-offload=none -O1 %s -o %t
// DEFINE: %{run} = sh -c '"$@" 2>&1; echo "status $?"' - env APOLLO_CHECK=results OMP_NUM_THREADS=1
// DEFINE: %{expect} = FileCheck %s --check-prefixes
// RUN: %{run} %t prefix | %{expect}=PREFIX,FAULT
// RUN: %{run} %t histogram | %{expect}=HISTOGRAM,FAULT
// RUN: %{run} %t pairs | %{expect}=PAIRS,FAULT
// RUN: %{run} %t members | %{expect}=MEMBERS,FAULT
// RUN: %{run} %t rows | %{expect}=ROWS,FAULT
// RUN: %{run} %t global | %{expect}=GLOBAL,FAULT
// RUN: %{run} %t offsets | %{expect}=OFFSETS,FAULT
// RUN: %{run} %t reducer | %{expect}=REDUCER,FAULT
// RUN: %{run} %t beside-atomics | %{expect}=ATOMICS,FAULT
// RUN: %{run} %t late | %{expect}=LATE,FAULT
// RUN: %{run} APOLLO_VARIANT=simd %t prefix | grep 'in variant simd$'
// RUN: %{run} APOLLO_VARIANT=seq %t prefix | %{expect}=SERIAL
// SERIAL: apollo: checked the results of 1 launch of 1 of 1 kernel
// SERIAL-NEXT: status 0
#include <apollo/apollo.hpp>

#include <map>
#include <string>
#include <vector>
using namespace apollo;

namespace {

constexpr int size = 1000;
using Ints = std::vector<int>;

// PREFIX: apollo: error: the kernel at {{.*}}results_dependences.cpp:[[@LINE+5]]:{{.*}} in {{.*}}prefix differs from the serial loop in variant omp
// PREFIX-NEXT: the first difference is in x[2]: 1.5 in the serial loop, but 1
// PREFIX-NEXT: found in launch 1, of 999 iterations, by running its iterations from last to first
void prefix() {
  std::vector<double> x(size, 0.5);
  forall<auto_exec>(1, size, [&](int i) { x[i] += x[i - 1]; });
}

// Every serial order gives the same counts.
// HISTOGRAM: in {{.*}}histogram differs from the serial loop in variant omp
// HISTOGRAM-NEXT: in count[0]: 250 in the serial loop, but 125
// HISTOGRAM-NEXT: the two halves
void histogram() {
  Ints bin(size);
  Ints count(4);
  for (int i = 0; i < size; ++i)
    bin[i] = i % 4;
  forall<cpu_parallel_exec>(0, size, [&](int i) { ++count[bin[i]]; });
}

// PAIRS: in {{.*}}pairs differs from the serial loop in variant simd
// PAIRS-NEXT: in coarse[0]: 2 in the serial loop, but 1
// PAIRS-NEXT: neighbouring iterations
void pairs() {
  Ints coarse(size / 2);
  forall<simd_exec>(0, size, [&](int i) { coarse[i / 2] += 1; });
}

struct Cell {
  char kind;
  struct {
    short id;
    float weight;
  } corner[3];
};
struct Mesh {
  std::vector<Cell> cells;
};

// MEMBERS: in {{.*}}members differs
// MEMBERS-NEXT: in mesh->cells[5].corner[2].weight: 1 in the serial loop, but 2
// MEMBERS-NEXT: last to first
void members() {
  Mesh whole{std::vector<Cell>(size)};
  Mesh *mesh = &whole;
  forall<auto_exec>(RangeStrideSegment(5, size - 5, 5), [=](int i) {
    mesh->cells[i].corner[2].weight = mesh->cells[i + 5].corner[2].weight + 1;
    mesh->cells[i].corner[2].weight -= i > 5 && i != 10 ? 1 : 0;
  });
}

// ROWS: in {{.*}}rows differs
// ROWS-NEXT: in grid[2][0]: 2 in the serial loop, but 1
// ROWS-NEXT: last to first
void rows() {
  std::vector<Ints> grid(10, Ints(10));
  forall<auto_exec>(0, 10, 1, 10,
                    [&](int x, int y) { grid[y][x] = grid[y - 1][x] + 1; });
}

long table[20][30];

// GLOBAL: in {{.*}}global differs
// GLOBAL-NEXT: in table[2][7]: -2 in the serial loop, but -1
// GLOBAL-NEXT: last to first
void global() {
  forall<auto_exec>(1, 20, [](int i) { table[i][7] = table[i - 1][7] - 1; });
}

// The sections that are found beforehand would be too short.
// OFFSETS: in {{.*}}offsets differs
// OFFSETS-NEXT: it touches out[2] only because of what another iteration has stored
// OFFSETS-NEXT: following its subscripts
void offsets() {
  Ints start(size + 1);
  Ints out(2 * size);
  forall<auto_exec>(0, size, [&](int i) {
    const int at = start[i];
    out[at] = i;
    start[i + 1] = at + 2;
  });
}

// The array ends up the same in any order.
// REDUCER: in {{.*}}reducer differs
// REDUCER-NEXT: in the reducer 'seen': 999 in the serial loop, but 0
// REDUCER-NEXT: last to first
void reducer() {
  Ints mark(size + 1);
  const ReduceSum<double> seen;
  forall<auto_exec>(0, size, [&](int i) {
    seen += mark[i];
    mark[i + 1] = 1;
  });
}

// ATOMICS: in {{.*}}beside_atomics differs
// ATOMICS-NEXT: in x[2]:
// ATOMICS-NEXT: last to first
void beside_atomics() {
  std::vector<double> x(size, 0.1);
  std::vector<double> total(2);
  forall<auto_exec>(1, size, [&](int i) {
    x[i] += x[i - 1];
    atomic_add(&total[i % 2], 0.1 * i);
  });
}

// LATE: in {{.*}}late differs
// LATE-NEXT: in x[
// LATE-NEXT: found in launch 64,
void late() {
  Ints x(size);
  for (int step = 0; step < 100; ++step) {
    x[0] = step < 50 ? 0 : step;
    forall<auto_exec>(1, size, [&](int i) { x[i] = x[i - 1]; });
  }
}

// FAULT-NEXT: so its iterations depend on each other
// FAULT-NEXT: status 86

} // namespace

int main(int /*count*/, char **arguments) {
  const std::map<std::string, void (*)()> cases{
      {"prefix", prefix},   {"histogram", histogram},
      {"pairs", pairs},     {"members", members},
      {"rows", rows},       {"global", global},
      {"offsets", offsets}, {"reducer", reducer},
      {"late", late},       {"beside-atomics", beside_atomics}};
  cases.at(arguments[1])();
}
