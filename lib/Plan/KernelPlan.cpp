#include "Plan/KernelPlan.h"

#include "llvm/Support/xxhash.h"

#include <functional>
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

namespace {

/// Whether a thread may run a copy of the closure, and of the objects on the
/// way to each reducer.
bool canReduceLocally(const KernelPlan &Plan) {
  const Footprint &Data = Plan.Data;
  if (Plan.Contract.CopiesBody)
    return false;
  // A nested loop could hand one thread's totals to other threads.
  if (!Data.IsComplete || !Data.CanCopyBody || Data.NestsLoops || Data.Race)
    return false;
  // A serial loop may change any of them through another name.
  if (Plan.Contract.Runs == Policy::Serial &&
      (!Plan.IsLambda || !Data.hasOnlyBareReducers()))
    return false;
  bool HasTotal = false;
  for (const Input &In : Data.Inputs) {
    if (In.Leads != Input::Target::Total || !In.Parent)
      continue;
    HasTotal = true;
    if (!In.IsAlwaysLoaded && In.Parent != Input::Closure &&
        !Plan.Names[*In.Parent].IsToVariable)
      return false;
  }
  return HasTotal;
}

/// Of Apollo's reducers, as against held ones.
bool hasRoundedApolloTotal(const Footprint &Data) {
  return llvm::any_of(Data.ApolloReductions, isRounded);
}

/// Among the held reducers, one whose total would differ between variants.
std::optional<Refusal> findUnorderedTotal(const KernelPlan &Plan) {
  for (const HeldReducer &One : Plan.Contract.Reducers) {
    const std::string Start = "the order of the reducer '" + One.Name;
    if (One.Operation.empty())
      return Refusal{{},
                     Start + "' cannot be fixed, for its type or operation",
                     "reduce numbers, with integers as their locations"};
    if (showsOrder(One) && hasRoundedApolloTotal(Plan.Data))
      return Refusal{{},
                     Start + "' cannot be fixed beside a reducer of Apollo's",
                     "use reducers of one library"};
  }
  return std::nullopt;
}

void chooseForPolicy(KernelPlan &Plan, Devices Target) {
  const Policy Runs = Plan.Contract.Runs;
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

} // namespace

void chooseVariants(KernelPlan &Plan, Devices Target) {
  const Footprint &Data = Plan.Data;
  const bool HasGuarantees = Plan.Contract.HasThreadGuarantees;
  if (!Data.ThreadDependence)
    Plan.Data.ThreadDependence = findUnorderedTotal(Plan);
  if (const auto &Why = Data.Race ? Data.Race : Data.ThreadDependence;
      HasGuarantees && Why) {
    Plan.NotTuned = Data.Race ? "it has a race"
                              : "it needs the threads that " +
                                    Plan.Spelling.Library + " would use";
    Plan.Refusals = {*Why};
    return;
  }
  chooseForPolicy(Plan, Target);
  Plan.ReducesLocally = canReduceLocally(Plan);
  Plan.ReducesInBlocks =
      Plan.Has.Omp && !Plan.ReducesLocally &&
      (hasRoundedApolloTotal(Data) || (Data.HasUnseenCalls && !HasGuarantees));
  // With such guarantees, its own library runs it for threads that trap.
  Plan.HasScalar =
      Data.UsesFloats && !HasGuarantees && (Plan.Has.Simd || Plan.Has.Omp);
  // In blocks it would merge its copies after each.
  Plan.HasPrivateCopies = Plan.Contract.Runs == Policy::Tuned && Plan.Has.Omp &&
                          Data.HasOnlyBlindSums && Data.CanCopyBody &&
                          !Data.HasUnseenCalls && !Data.NestsLoops &&
                          !Plan.ReducesInBlocks;
  Plan.UsesRuntime = Plan.Contract.Runs == Policy::Tuned ||
                     Plan.Contract.Runs == Policy::Gpu || Plan.Has.Omp ||
                     Plan.HasScalar || !Plan.IsEnclosed;
}

bool describesAsWritten(const KernelPlan &Plan) {
  const Footprint &Data = Plan.Data;
  if (!Data.IsComplete || Data.IsUnified)
    return false;
  // An inspector would not see what the threads leave each other.
  return Plan.Contract.Runs == Policy::Serial ||
         (Data.CanCopyBody && !Data.IsCostlyToCopy &&
          llvm::all_of(Data.Accesses, std::mem_fn(&Access::isBounded)));
}

bool isRounded(llvm::StringRef Operation) {
  return !Operation.contains("ExtremeAt<") &&
         llvm::any_of(
             std::array{"float", "Float", "double", "fp16", "bf16"},
             [&](const char *Type) { return Operation.contains(Type); });
}

bool showsOrder(const HeldReducer &Reducer) {
  return Reducer.IsLocated || isRounded(Reducer.Operation);
}

std::uint64_t deviceIdOf(const KernelPlan &Plan, const FilePlan &File) {
  if (!Plan.Has.Offload)
    return 0;
  std::string Text = File.End.str();
  for (const std::uint64_t Part : {File.Hash, Plan.Key})
    Text += ' ' + std::to_string(Part);
  return llvm::xxh3_64bits(Text) | 1U;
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
