// A pointer that the kernel follows has another value on the device, so that
// value must not show. It may be followed, kept in a local, tested for null,
// and compared with or subtracted from another pointer, which then moves with
// it.
#pragma once

#include "Access/PointsTo.h"
#include "IR/RefusalCollector.h"
#include "Normalise/Inputs.h"

#include <vector>

namespace llvm {
class ScalarEvolution;
} // namespace llvm

namespace apollo {

/// Two pointers, perhaps into different arrays, that are compared or
/// subtracted.
struct Relation {
  llvm::Instruction *At;
  llvm::Value *One;
  llvm::Value *Other;
  llvm::SmallVector<unsigned, 2> Arrays;
};

/// Also notes which inputs are tested for null.
std::vector<Relation> findRelations(llvm::Function &F, InputTable &Table,
                                    const PointsTo &Pointers,
                                    llvm::ScalarEvolution &Evolution);

/// Whether the device may see another value for the pointer than the host.
bool mayMove(unsigned Pointer, const std::vector<Input> &Inputs);

void checkEscapes(llvm::Function &F, const InputTable &Table,
                  const PointsTo &Pointers, RefusalCollector &Out);

/// Whether the body does anything with its own address but read through it.
bool mayChangeOrExposeItself(llvm::Function &F);

} // namespace apollo
