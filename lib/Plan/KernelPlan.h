// All that is decided about one kernel, as plain data. Whatever is emitted or
// reported is made from this alone.
#pragma once

#include "Footprint/Footprint.h"
#include "Support/Devices.h"
#include "Support/ElementLayout.h"
#include "Support/LoopContract.h"
#include "Support/LoopFilter.h"
#include "Support/Refusal.h"

#include "llvm/ADT/STLExtras.h"

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

namespace apollo {

struct InputName {
  std::string Expression;       ///< Such as `mesh->x`.
  std::int64_t ElementSize = 0; ///< Of what it points to, if known.
  std::int64_t ElementAlignment = 1;
  /// It points to a class that has to be constructed, so it is whole if it is
  /// there at all. C programs allocate only the start of some structs.
  bool IsToConstructed = false;
  /// A capture by reference or of `this`.
  bool IsReference = false;
  /// The capture is of a variable that is no reference itself, so it can always
  /// be followed. Any other may be null, or past the end of an empty vector.
  bool IsToVariable = false;
  /// It is surely the pointer to a std::vector's first element.
  bool StartsVector = false;
  ElementLayout Element{}; ///< Set if the pointer is followed.
};

struct Variants {
  bool Seq = false;
  bool Simd = false;
  bool Omp = false;
  bool Offload = false;

  std::vector<const char *> names() const;
};

struct KernelPlan {
  /// If not, it is a loop that no plan can reach, and is only listed.
  bool HasKey = true;
  bool IsListed = true;
  std::uint64_t Key = 0;
  std::uint64_t Fingerprint = 0;
  /// Of its source, if it has an offload variant.
  std::uint64_t CodeHash = 0;

  LoopContract Contract;
  LoopSpelling Spelling;
  /// Why its own library runs it as it was written. It then has no variants.
  std::string NotTuned;
  /// Even so, its plan knows which data it touches.
  bool IsDescribed = false;
  /// Bits that its front end's `review` passes to that front end's headers.
  unsigned Findings = 0;
  Place Location;
  std::string Function;
  /// What a pattern may pick it by.
  std::vector<Label> Labels;
  /// Names the timer of its launches as written, which the loops of a region
  /// may share. Zero if it has none.
  std::uint64_t Timer = 0;
  std::string IndexType;
  std::string LoopId;
  std::string BodyHash;
  /// `func_size`, the mnemonic groups, and what the analysis measured.
  std::vector<std::pair<std::string, std::uint64_t>> Features;

  Footprint Data;
  std::vector<InputName> Names;
  bool SuitsSimd = false;
  bool IsFusable = true;
  bool IsOverRange = true;
  bool IsLambda = false;
  /// It runs only inside another kernel, whose footprint includes its own.
  bool IsEnclosed = false;

  Variants Has;
  /// Why it lacks variants that its policy asks for.
  std::vector<Refusal> Refusals;

  /// Whether its launches may go through the runtime.
  bool UsesRuntime = false;
  /// On the host too, its reducers accumulate in local variables.
  bool ReducesLocally = false;
  /// It may add to a floating-point reducer that only the runtime can find.
  bool ReducesInBlocks = false;
  /// It has a host variant for threads that trap floating-point exceptions.
  bool HasScalar = false;
  /// It has one that keeps its atomic sums in private copies.
  bool HasPrivateCopies = false;
};

struct FilePlan {
  std::vector<KernelPlan> Kernels;
  std::vector<Warning> Warnings;
  /// What must come before the plans.
  std::string Preamble;
  /// What must come after them if stock Clang is to compile the file.
  std::string StandaloneEnding;
  Devices Target = Devices::None;
  /// Differs between two compiles of a file whose kernels differ.
  std::uint64_t Hash = 0;
  /// Of the offloaded kernels' source, to show where a device's differs.
  std::vector<std::uint64_t> StatementHashes;
  /// A device pass would instantiate its templates in another order.
  bool HasVirtualTemplates = false;
  /// Where the user's text ends.
  Place End;
};

/// Those that the user is told of.
inline auto listedOf(const std::vector<KernelPlan> &Kernels) {
  return llvm::make_filter_range(
      Kernels, [](const KernelPlan &Plan) { return Plan.IsListed; });
}

/// Sets `Has` and the members after it.
void chooseVariants(KernelPlan &Plan, Devices Target);

/// Whether the footprint holds for the loop as its own library runs it.
bool describesAsWritten(const KernelPlan &Plan);

/// Whether the order of its terms can change a bit of a reducer's total. The
/// operation is spelled as in `Sum<double>`.
bool isRounded(llvm::StringRef Operation);
/// That, or its location.
bool showsOrder(const HeldReducer &Reducer);

/// Names its offload variant within the program. Zero if it has none.
std::uint64_t deviceIdOf(const KernelPlan &Plan, const FilePlan &File);

enum class Direction : std::uint8_t { To, From, ToFrom };

const char *nameOf(Direction Way);

struct Map {
  unsigned Array;
  Direction Way;
};

/// The arrays that an offloaded kernel maps, in the order of its inputs.
std::vector<Map> mapsOf(const Footprint &Data);

} // namespace apollo
