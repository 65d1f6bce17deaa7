// Data that cannot be accounted for is an error at the access, with a fix.
// RUN: %{verify} --apollo-offload=host %s
#include <apollo/apollo.hpp>

#include <atomic>
#include <cstdio>
#include <iostream>
#include <vector>
using namespace apollo;

struct Node {
  double value;
  Node *next;
};

void chases(Node *heads, double *out) {
  // expected-note@+1 2 {{in this forall}}
  forall<gpu_parallel_exec>(0, 8, [=](int i) {
    for (Node *node = &heads[i]; node;
         node = node->next) // expected-error {{it chases pointers}}
      out[i] +=
          node->value; // expected-error {{no bound on their number; link the elements by index}}
  });
}

void links(Node *nodes) {
  // expected-note@+1 {{in this forall}}
  forall<gpu_parallel_exec>(0, 8, [=](int i) {
    nodes[i].next = &nodes[i + 1]; // expected-error {{it stores an address}}
  });
}

void writes(const char *name, std::FILE *log) {
  // expected-note@+1 3 {{in this forall}}
  forall<gpu_parallel_exec>(0, 8, [=](int i) {
    // expected-error@+1 {{it does input or output; use printf}}
    std::fprintf(log, "%d", i);
    // expected-error@+1 {{it does input or output; use printf}}
    std::cout << i;
    // expected-error@+1 {{it prints a string or an address of the host's}}
    std::printf("%s", name);
  });
}

void allocates(double *x) {
  // expected-note@+1 2 {{in this forall}}
  forall<gpu_parallel_exec>(0, 8, [=](int i) {
    double *scratch =
        new double; // expected-error {{it allocates or frees memory}}
    x[i] = 1;
    delete scratch; // expected-error {{it allocates or frees memory}}
  });
}

thread_local double scratch;
void uses_own_global(double *x) {
  // expected-note@+1 {{in this forall}}
  forall<gpu_parallel_exec>(0, 8, [=](int i) {
    x[i] = scratch; // expected-error {{it uses 'scratch', a variable that}}
  });
}

double density[8], energy[8];
constexpr double *Fields[] = {density, energy};
void uses_table_of_addresses(double *x) {
  // expected-note@+1 {{in this forall}}
  forall<gpu_parallel_exec>(0, 8, [=](int i) {
    x[i] = Fields[1][i]; // expected-error {{it uses 'Fields}}
  });
}

void reads_reducers(double *x, ReduceSum<double> sum, ReduceSum<int> *counts) {
  // expected-note@+1 2 {{in this forall}}
  forall<gpu_parallel_exec>(0, 8, [=](int i) {
    x[i] =
        sum.get(); // expected-error {{it reads or resets a reducer; do that after the loop}}
    counts[i % 2] += 1; // expected-error {{it picks a reducer from an array}}
  });
}

void locks(std::atomic<int> *lock, int *x) {
  // expected-note@+1 {{in this forall}}
  forall<gpu_parallel_exec>(0, 8, [=](int i) {
    // expected-error@+1 {{it synchronises through an atomic}}
    x[i] = lock->exchange(1);
  });
}

void loses_extent(double **rows, int *count) {
  // expected-note@+1 {{in this forall}}
  forall<gpu_parallel_exec>(0, 8, [=](int i) {
    // expected-error@+1 {{loaded pointer cannot be found: it depends on the result of an atomic}}
    rows[i][atomic_add(count, 1)] = 0;
  });
}

void compares_loaded(double **marks, double *x, int *count) {
  // expected-note@+1 {{in this forall}}
  forall<gpu_parallel_exec>(0, 8, [=](int i) {
    // expected-error@+1 {{behind this loaded pointer cannot be found}}
    x[i] = marks[atomic_add(count, 1)] == &x[i];
  });
}

double shared_with_region;
void beside_own_region(double *x) {
#pragma omp target map(x[0 : 1]) nowait
  x[0] = shared_with_region;
  // expected-note@+1 {{in this forall}}
  forall<gpu_parallel_exec>(0, 8, [=](int i) {
    x[i] =
        shared_with_region; // expected-error {{as does a target region in this file; put '#pragma omp declare target link'}}
  });
}
