#pragma once

#include "data/launch_data.hpp"
#include "data/residency/residency.hpp"

#include <apollo/detail/device_launch.hpp>

namespace apollo::runtime {

using OffloadVariant = void (*)(const detail::DeviceLaunch &);

struct Offload {
  OffloadVariant variant;
  // Zero leaves these to libomptarget.
  int teams;
  int threads;
  const Description &description;
  const Launch &launch;
  const LaunchData &data;
  /// Already part of `data`.
  const IrregularExtents &extents;
  SideChoice side_choice;
  /// The caller holds its lock. If not, no array of the launch is Resident.
  bool uses_residency;
  /// Neither the policy, a setting nor mapped data asks for the device.
  bool is_tuners_choice = false;
};

/// Throws NoDevice if there is none.
Device choose_device(const std::vector<Mapping> &mapped);

/// Stages the data, runs the variant and copies the results back. It returns
/// false if the extents fail their check. Then, and if it throws
/// OffloadFailure, the host can still run the whole loop.
bool offload(const Offload &request);

} // namespace apollo::runtime
