// What the launcher of a parallel job tells a process about its place in it.
#pragma once

#include "support/strings.hpp"

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <initializer_list>
#include <optional>
#include <utility>

namespace apollo::runtime {

struct LaunchedRank {
  std::optional<int> in_job;
  std::optional<int> on_node;
};

inline std::optional<int> rank_variable(const char *name) {
  const char *text = std::getenv(name);
  const auto rank = parsed<int>(text != nullptr ? text : "");
  return rank >= 0 ? rank : std::nullopt;
}

inline LaunchedRank launched_rank() {
  // A process also inherits the variables of whatever started its launcher, so
  // the resource managers come last, and Flux before the Slurm that it may run
  // in.
  constexpr std::pair<const char *, const char *> launchers[] = {
      {"OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_LOCAL_RANK"},
      {"MV2_COMM_WORLD_RANK", "MV2_COMM_WORLD_LOCAL_RANK"},
      {"PMI_RANK", "MPI_LOCALRANKID"}, // Hydra: MPICH and Intel MPI
      {"PALS_RANKID", "PALS_LOCAL_RANKID"},
      {"JSM_NAMESPACE_RANK", "JSM_NAMESPACE_LOCAL_RANK"},
      {"FLUX_TASK_RANK", "FLUX_TASK_LOCAL_ID"},
      {"SLURM_PROCID", "SLURM_LOCALID"}};
  for (const auto &[in_job, on_node] : launchers)
    if (const auto local = rank_variable(on_node))
      return {rank_variable(in_job), local};
  return {rank_variable("PMI_RANK"), std::nullopt};
}

/// From MPI, for a launcher that does not tell it.
inline std::atomic<int> noted_rank_on_node{0};

/// Before `main`, the device that this rank will most likely use. It may be too
/// high.
inline unsigned likely_device() {
  return rank_variable("OMP_DEFAULT_DEVICE")
      .value_or(launched_rank().on_node.value_or(0));
}

inline std::optional<int> ranks_in_job() {
  for (const char *size :
       {"OMPI_COMM_WORLD_SIZE", "MV2_COMM_WORLD_SIZE", "PMI_SIZE",
        "JSM_NAMESPACE_SIZE", "FLUX_JOB_SIZE", "SLURM_STEP_NUM_TASKS"})
    if (const auto ranks = rank_variable(size))
      return ranks;
  return std::nullopt;
}

inline int ranks_on_node() {
  for (const char *size :
       {"OMPI_COMM_WORLD_LOCAL_SIZE", "MV2_COMM_WORLD_LOCAL_SIZE",
        "MPI_LOCALNRANKS", "PALS_LOCAL_SIZE", "JSM_NAMESPACE_LOCAL_SIZE"})
    if (const auto ranks = rank_variable(size))
      return *ranks;
  // Otherwise take them to be spread evenly.
  for (const char *count : {"FLUX_JOB_NNODES", "SLURM_STEP_NUM_NODES"})
    if (const int nodes = rank_variable(count).value_or(0); nodes > 0)
      return std::max(ranks_in_job().value_or(1) / nodes, 1);
  return 1;
}

/// Slurm gives a rank to a batch script's serial programs too.
inline bool is_one_of_several_ranks() {
  const auto ranks = ranks_in_job();
  return ranks ? *ranks > 1 : launched_rank().in_job > 0;
}

} // namespace apollo::runtime
