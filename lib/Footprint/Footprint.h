// The result of the analysis: what one kernel touches, free of IR.
#pragma once

#include "Footprint/Inspector.h"
#include "Footprint/Term.h"
#include "Support/Refusal.h"

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

namespace apollo {

/// A value that is the same in all iterations: the address of the closure or of
/// a global, or what is loaded at a constant offset from another input.
struct Input {
  enum class Type : std::uint8_t { Pointer, Integer, Float };

  /// What a pointer leads to.
  enum class Target : std::uint8_t {
    Nothing, ///< It is never followed.
    Object,  ///< Only to other inputs. The device gets a private image.
    Array,   ///< To anything else. The device gets a mapped section.
    Total,   ///< To a reducer's total, of which each thread gets its own.
  };

  /// What the atomic operations on an array are.
  enum class AtomicUse : std::uint8_t {
    None,
    Add,     ///< Only sums of integers, whose results are not used.
    RealAdd, ///< The same of floating-point numbers.
    Other,
  };

  static constexpr unsigned Closure = 0;

  std::optional<unsigned> Parent;
  std::int64_t Offset = 0;
  unsigned Size = 0;
  Type Held = Type::Pointer;
  /// Not one value, but whichever pointers the kernel loads from its parent.
  bool IsIndirect = false;
  std::string Global; ///< Its qualified name.
  bool IsDeclaredForDevice = false;
  bool IsAlwaysLoaded = false;

  Target Leads = Target::Nothing;
  std::uint64_t ObjectSize = 0;
  std::uint64_t ObjectAlignment = 1;
  std::uint64_t ImageAlignment = 1;
  AtomicUse Atomics = AtomicUse::None;
  unsigned AtomicSize = 0;
  bool IsComparedWithNull = false;
  std::string Reduction; ///< The type of a Total's operation.

  bool isFollowed() const { return Leads != Target::Nothing; }
};

enum class Use : std::uint8_t {
  Read,
  Write,
  Fill, ///< A write that leaves no gap in its section.
};

/// Conditions that all hold, in order of their serial numbers.
using Guard = llvm::SmallVector<Term, 4>;

struct Access {
  Use Kind;
  unsigned Array;
  Term Offset; ///< In bytes. Data if it has no closed form.
  Term Size;
  Guard Conditions;

  bool isBounded() const {
    return Offset->Kind != Op::Data && Size->Kind != Op::Data;
  }
  llvm::SmallVector<Term> terms() const {
    llvm::SmallVector<Term> All{Offset, Size};
    All.append(Conditions);
    return All;
  }
};

/// A constant that device code refers to, but that Clang leaves undefined
/// there.
struct CopiedConstant {
  std::uint64_t Alignment;
  std::vector<std::uint8_t> Bytes;
};

struct Repeatability {
  bool Prints = false;
  /// It uses what an atomic returns, or its atomics may not commute.
  bool ShowsAtomicOrder = false;
  bool Rounds = false;
  bool IsFastMath = false;
  bool HasFloatAtomics = false;
  /// With other rounding or inputs it might not end, or fail an assertion.
  bool NeedsExactData = false;
  /// Copying the body may copy more than its bytes and its reducers.
  bool CopiesDeeply = false;
};

struct Footprint {
  std::unique_ptr<TermPool> Terms;
  std::vector<Input> Inputs; ///< A parent comes before its children.
  std::vector<Access> Accesses;
  std::map<std::string, CopiedConstant> Constants; ///< By symbol.
  bool IndexIsSigned = true;

  /// The most that the code expects of any address.
  std::uint64_t Alignment = 1;
  /// Pointers that must keep their distance on the device.
  std::set<std::pair<unsigned, unsigned>> Related;
  /// For the accesses without a closed form, if there are any and it can be.
  std::optional<Inspector> Slice;
  /// Why it cannot.
  std::string NoSlice;

  /// Any of these rules out the device.
  std::vector<Refusal> Refusals;
  /// The accesses are all that the kernel does to the host's memory.
  bool IsComplete = false;
  bool IsUnified = false;
  /// Set if iterations surely depend on each other.
  std::optional<Refusal> Race;
  /// What keeps its iterations out of vector lanes, if anything plainly does.
  std::optional<Refusal> LaneObstacle;
  /// The body neither changes itself, but for held reducers, nor hands out
  /// its own address.
  bool CanCopyBody = false;
  /// Only of a loop with thread guarantees: why no variant may run it.
  std::optional<Refusal> ThreadDependence;
  /// Likewise: the symbols of functions in other files that must be certified.
  std::set<std::string> UnseenCallees;
  /// Likewise: on a team of one thread, which keeps their order, it may count
  /// on that.
  bool MayNeedOrder = false;
  /// It stores to memory that its thread's copy of the body holds.
  bool UsesScratchSpace = false;
  /// Each copy of the body allocates.
  bool IsCostlyToCopy = false;
  bool HasUnseenCalls = false;
  /// It would call its library's callbacks, if any were installed.
  bool RunsCallbacks = false;
  /// It computes with them, or something that it calls may.
  bool UsesFloats = false;
  bool HasAtomics = false;
  /// It has atomics, all of which are sums that could wait until its end, and
  /// it uses their arrays in no other way.
  bool HasOnlyBlindSums = false;
  /// Outside the nested loops that may run on a device.
  bool HasHostAtomics = false;
  bool HasReducers = false;
  /// The operations of those that are Apollo's.
  std::set<std::string> ApolloReductions;
  bool NestsLoops = false;
  /// Something that it calls may run a kernel on a device.
  bool MayLaunch = false;
  Repeatability Repeats;

  unsigned InnerLoopDepth = 0;
  std::uint64_t BytesRead = 0;
  std::uint64_t BytesWritten = 0;

  /// Nothing but the closure and the reducers themselves must be copied to give
  /// a thread totals of its own.
  bool hasOnlyBareReducers() const;
};

/// Whether the input is a Total, or a pointer on the way to one.
bool leadsToTotal(unsigned Number, const std::vector<Input> &Inputs);

} // namespace apollo
