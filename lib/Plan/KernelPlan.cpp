#include "Plan/KernelPlan.h"

#include <map>

namespace apollo {

std::vector<const char *> Variants::names() const {
  std::vector<const char *> Names;
  for (const auto &[Present, Name] : {std::pair{Seq, "seq"},
                                      {Simd, "simd"},
                                      {Omp, "omp"},
                                      {Offload, "offload"}})
    if (Present)
      Names.push_back(Name);
  return Names;
}

void chooseVariants(KernelPlan &Plan, Devices Target) {
  const Policy Runs = Plan.Runs;
  if (Runs == Policy::Serial || Plan.Data.Race) {
    Plan.Has.Seq = true;
    // One thread is all that simd_exec asks for.
    if (Plan.Data.Race && Runs != Policy::Serial && Runs != Policy::Simd)
      Plan.Refusals = {*Plan.Data.Race};
    return;
  }

  const bool WantsDevice = Runs == Policy::Gpu || Runs == Policy::Tuned;
  if (WantsDevice)
    Plan.Refusals = Plan.Data.Refusals;
  Plan.Has.Seq = Runs == Policy::Tuned;
  Plan.Has.Simd = Runs == Policy::Tuned || Runs == Policy::Simd;
  Plan.Has.Omp = Runs != Policy::Simd;
  Plan.Has.Offload =
      WantsDevice && Plan.Refusals.empty() && Target != Devices::None;
}

const char *nameOf(Direction Way) {
  if (Way == Direction::ToFrom)
    return "tofrom";
  return Way == Direction::To ? "to" : "from";
}

std::vector<Map> mapsOf(const Footprint &Data) {
  std::map<unsigned, Direction> Ways;
  for (const Access &A : Data.Accesses) {
    Direction Way = Direction::ToFrom;
    if (A.Kind != Use::Write)
      Way = A.Kind == Use::Read ? Direction::To : Direction::From;
    Direction &Known = Ways.try_emplace(A.Array, Way).first->second;
    if (Known != Way)
      Known = Direction::ToFrom;
  }
  std::vector<Map> Maps;
  Maps.reserve(Ways.size());
  for (const auto &[Array, Way] : Ways)
    Maps.push_back({Array, Way});
  return Maps;
}

} // namespace apollo
