// Which of a function's own locals and blocks each value may lead to. It does
// not tell an object's members apart.
#pragma once

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/SmallPtrSet.h"
#include "llvm/ADT/SmallVector.h"

namespace llvm {
class Function;
class Instruction;
class Value;
} // namespace llvm

namespace apollo {

class OwnMemory {
public:
  /// Null stands for all memory that threads share.
  using Objects = llvm::SmallPtrSet<const llvm::Value *, 4>;

  explicit OwnMemory(const llvm::Function &F);

  Objects targetsOf(const llvm::Value *V) const;
  Objects contentsOf(const Objects &Holders) const;
  /// Or has another effect that running it again would repeat.
  bool changesShared(const llvm::Instruction &I) const;

private:
  void add(Objects &To, const Objects &More);
  void store(const llvm::Value *Pointer, const Objects &Stored);
  Objects resultOf(const llvm::Instruction &I) const;
  void visit(const llvm::Instruction &I);

  llvm::DenseMap<const llvm::Value *, Objects> Targets;
  llvm::DenseMap<const llvm::Value *, Objects> Contents;
  bool HasGrown;
};

/// Whether it is a local, or allocates a block.
bool makesObject(const llvm::Instruction &I);

/// What it stores through, unless it calls a function of which nothing is
/// known.
llvm::SmallVector<llvm::Value *, 2>
pointersWrittenBy(const llvm::Instruction &I);

} // namespace apollo
