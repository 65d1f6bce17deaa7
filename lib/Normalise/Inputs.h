// The conventions of normalised IR.
//
// An input is a call of @apollo.input in the entry block. Every other access to
// shared memory is marked volatile, so that no pass removes or moves
// it: at -O0 the device executes even a load whose value is unused. A memcpy,
// which SROA must be free to split, leaves a @apollo.copy call behind.
#pragma once

#include "Footprint/Footprint.h"

#include "llvm/IR/ValueHandle.h"
#include "llvm/Support/Alignment.h"

#include <map>
#include <set>

namespace llvm {
class CallBase;
class DataLayout;
class Function;
class GlobalVariable;
class Instruction;
class IntrinsicInst;
} // namespace llvm

namespace apollo {

/// Names a load across repeated analyses: a global, or none for the closure,
/// and the offset and size of each load from there.
using InputPath = std::pair<std::string, std::vector<std::int64_t>>;

class InputTable {
public:
  /// Loads at the `Excluded` paths stay ordinary reads.
  InputTable(llvm::Function &F, const std::set<InputPath> &Excluded,
             bool IsUnified);

  /// The input that a value is.
  std::optional<unsigned> find(const llvm::Value *V);

  struct Location {
    unsigned Parent;
    std::int64_t Offset;
  };
  /// Where a load at `Pointer + Further` would be an input.
  std::optional<Location> locate(llvm::Value *Pointer, llvm::Type *Loaded,
                                 std::int64_t Further = 0);
  llvm::Value *load(Location From, llvm::Type *Loaded, llvm::Align Alignment,
                    bool Always);

  /// Whether a smaller input starts where this one does.
  bool overlapsNarrowerInput(unsigned Number) const;
  /// Returns the two that take an integer input's place, or none if it stays.
  /// Renumbers the inputs, so no term may exist yet.
  llvm::SmallVector<llvm::Value *> replaceByHalves(unsigned Number,
                                                   llvm::Type *Half);

  /// Whether the device has its own copy of the global, with the same value.
  /// Adds to `Constants` if generated code must provide that.
  bool isDeviceConstant(const llvm::GlobalVariable &Global);

  /// The input that stands for the pointers loaded from an array.
  unsigned pointersIn(unsigned Array);

  const llvm::DataLayout &layout() const;
  bool isUsed(unsigned Number) const;
  InputPath pathOf(unsigned Number) const;

  std::vector<Input> Inputs;
  std::map<std::string, CopiedConstant> Constants;

private:
  bool isExcluded(Location Place, std::uint64_t Size) const;
  void remove(unsigned Number);

  llvm::Function &F;
  const std::set<InputPath> &Excluded;
  bool IsUnified;
  std::vector<llvm::WeakVH> Values;
  std::map<std::tuple<unsigned, std::int64_t, llvm::Type *>, unsigned> Loads;
};

/// Only this iteration can see it, or nothing can change it.
bool isPrivate(const llvm::Value *Pointer);
/// A private address for the arms of a pointer that no longer matter.
llvm::GlobalVariable *nowhere(llvm::Function &F);
bool isNowhere(const llvm::GlobalVariable &Global);

/// Sets or clears that mark on a load or store. Returns whether it changed.
bool updateVolatileMark(llvm::Instruction &Access);
bool isMarkedVolatile(const llvm::Instruction &Access);

void addCopyMarker(llvm::Instruction &Before, Use Kind, llvm::Value *Pointer,
                   llvm::Value *Size);
/// The arguments of a copy marker are its pointer and its size.
std::optional<Use> copyMarkerKind(const llvm::Instruction &I);
/// Its argument is the total that a reducer is about to use.
bool isReducerNote(const llvm::Instruction &I);
/// Such a note about a HeldReducer.
bool isHeldReducerNote(const llvm::Instruction &I);
/// An input, a copy marker or a reducer's note.
bool isMarker(const llvm::CallBase &Call);
/// An intrinsic that can be erased without changing what the code does.
bool isHint(const llvm::IntrinsicInst &Call);

} // namespace apollo
