// The minimum with its location, as an OpenMP reduction.
#pragma once

namespace suite {

struct Earliest {
  double time = 1e300;
  int zone = -1;
};

/// Of equal times, the lower zone wins, so the order does not matter.
inline Earliest earlier(Earliest one, Earliest other) {
  const bool is_first = one.time < other.time ||
                        (one.time == other.time && one.zone < other.zone);
  return is_first ? one : other;
}

#pragma omp declare reduction(earliest:Earliest : omp_out =                    \
                                  earlier(omp_out, omp_in))                    \
    initializer(omp_priv = Earliest())

} // namespace suite
