// Which objects each pointer of normalised IR may point into, whatever the path
// and the offset. It follows pointers through local arrays, and gives a pointer
// that is loaded from a shared array an input of its own.
#pragma once

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/SmallVector.h"

#include <cstdint>

namespace llvm {
class Function;
class Instruction;
class Value;
} // namespace llvm

namespace apollo {

class InputTable;

struct Base {
  enum class Kind : std::uint8_t {
    Input,
    Private, ///< A local, or a constant that the device has.
    Null,
    Copied, ///< Some pointer in bytes that were copied from an input's array.
    Chased, ///< The end of a chain of loads that has no bound.
    Unknown,
  };

  Kind Is;
  unsigned Array = 0;
  const llvm::Value *Object = nullptr;

  bool operator==(const Base &Other) const {
    return Is == Other.Is && Array == Other.Array && Object == Other.Object;
  }
};

using Bases = llvm::SmallVector<Base, 2>;

class PointsTo {
public:
  PointsTo(const llvm::Function &F, InputTable &Table);

  Bases of(const llvm::Value *Pointer) const;
  /// The pointers that a local may hold.
  Bases contentsOf(const Base &Local) const {
    return Contents.lookup(Local.Object);
  }

private:
  void visit(const llvm::Instruction &I);
  Bases loadedFrom(const Bases &Sources);
  void storeTo(const llvm::Value *Pointer, const Bases &Stored);
  void add(Bases &To, const Bases &More);

  InputTable &Table;
  llvm::DenseMap<const llvm::Value *, Bases> Known;
  llvm::DenseMap<const llvm::Value *, Bases> Contents;
  bool Changed = true;
};

} // namespace apollo
