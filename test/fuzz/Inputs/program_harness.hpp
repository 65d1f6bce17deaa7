// What generated programs share. It includes nothing and is out of line, so
// that the compiler under test spends its time on the loops.
#pragma once

namespace fuzz {

struct Program {
  long seed;
  int size;
  void (*run_round)(int round);
};

/// The arguments are the number of rounds, and the seeds to run, or none for
/// all. Prints each different value that each record had in each phase.
int run_programs(const Program *programs, int count, char **arguments);

/// 0, 1 and 2 in turn. Rounds of one phase have the same data, so a run of any
/// length can be held against three rounds of plain Clang's build.
int phase() noexcept;

struct Arrays {
  int n;               ///< The program's size, a little less, or under 11
  int capacity;        ///< The length of each array
  const double *x;     ///< Multiples of 1/8 from 1 to 9
  const double *signs; ///< -1, 0 or 4
  const double *limit; ///< More than any `x`
  const long *zeros;
  const long *list; ///< Each of [n / 2, n) once
  double *y;
  long *counts;
};

struct Indices {
  const long *begin() const { return first; }
  const long *end() const { return first + count; }

  const long *first;
  long count;
};

/// The same blocks for a whole program, with `y` and `counts` set to zero.
Arrays fresh_arrays() noexcept;

void record(const char *name, const double *values, int count) noexcept;
void record(const char *name, const long *values, int count) noexcept;
void record(const char *name, double value) noexcept;

/// Returns `value`, which the optimiser then does not know.
double opaque(double value) noexcept;
void on_other_thread(void (*function)());

struct Material {
  double density, conductivity;
};
/// An object on a page that cannot be read.
const Material *unreadable_material() noexcept;

using Four = double __attribute__((vector_size(32)));

struct Solver {
  virtual ~Solver() = default;
  virtual void advance() = 0;
};
/// Calls through the vtable, which is then all that instantiates the member.
void advance(Solver &solver);

} // namespace fuzz
