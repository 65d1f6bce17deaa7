// What the halo benchmarks share.
#pragma once

#include "bench/mpi/halo_problem.hpp"
#include "bench/paired.hpp"

#include <cstdio>
#include <string>
#include <utility>
#include <vector>

namespace apollo::bench {

/// Seconds for one call of `exchange(array)`, after one that is not timed.
template <class Exchange>
Arm arm_of(HaloProblem &problem, int calls, Exchange &halo) {
  return [&problem, calls, &halo] {
    problem.time([&](double *array) { halo.exchange(array); });
    const auto work = [&](double *array) {
      for (int call = 0; call < calls; ++call)
        halo.exchange(array);
    };
    return problem.time(work) / calls;
  };
}

/// The median seconds of each implementation that MPI provides, lowest first.
inline std::vector<std::pair<double, std::string>>
rank_implementations(HaloProblem &problem, int calls, int rounds) {
  std::vector<mpi::HaloExchange<double>> halos;
  for (const std::string &name : mpi::halo_implementations()) {
    try {
      halos.push_back(problem.exchange(name));
    } catch (const mpi::Error &) {
      continue;
    }
  }
  std::vector<Arm> arms;
  arms.reserve(halos.size());
  for (auto &halo : halos)
    arms.push_back(arm_of(problem, calls, halo));
  const std::vector<Series> times = interleave(arms, rounds);
  std::vector<std::pair<double, std::string>> ranking;
  ranking.reserve(halos.size());
  for (std::size_t i = 0; i < halos.size(); ++i)
    ranking.emplace_back(median(times[i]), halos[i].choice().implementation);
  std::sort(ranking.begin(), ranking.end());
  return ranking;
}

inline std::string text_of(Estimate value) {
  std::array<char, 64> text{};
  std::snprintf(text.data(), text.size(), "%.2f [%.2f, %.2f]", value.median,
                value.low, value.high);
  return text.data();
}

inline const char *text_of(Verdict verdict) {
  if (verdict == Verdict::unresolved)
    return "unresolved";
  return verdict == Verdict::met ? "met" : "missed";
}

} // namespace apollo::bench
