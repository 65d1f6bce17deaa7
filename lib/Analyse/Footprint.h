// The result of the analysis: what one kernel touches, free of IR.
#pragma once

#include "Analyse/Term.h"
#include "Support/Refusal.h"

#include <cstdint>
#include <memory>
#include <optional>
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
  };

  static constexpr unsigned Closure = 0;

  std::optional<unsigned> Parent;
  std::int64_t Offset = 0;
  unsigned Size = 0;
  Type Held = Type::Pointer;
  std::string Symbol; ///< Of a global.
  bool IsAlwaysLoaded = false;

  Target Leads = Target::Nothing;
  std::uint64_t ObjectSize = 0;
  std::uint64_t ObjectAlignment = 1;
  bool IsComparedWithNull = false;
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

struct Footprint {
  std::unique_ptr<TermPool> Terms;
  std::vector<Input> Inputs; ///< A parent comes before its children.
  std::vector<Access> Accesses;

  /// Any of these rules out the device. The accesses are then incomplete.
  std::vector<Refusal> Refusals;
  /// Set if iterations surely depend on each other.
  std::optional<Refusal> Race;
  /// The body neither changes itself nor hands out its own address.
  bool CanCopyBody = false;

  unsigned InnerLoopDepth = 0;
  std::uint64_t BytesRead = 0;
  std::uint64_t BytesWritten = 0;
};

} // namespace apollo
