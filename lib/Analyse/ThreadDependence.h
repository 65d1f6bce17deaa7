// Decides whether a body could tell which thread runs which iteration, or how
// many threads there are. Only operations that are known not to tell pass.
//
//   out[next[omp_get_thread_num()]++] = i;   // Counted by an earlier loop.
//   x[i] = random_number();                  // Perhaps a thread_local's.
//   #pragma omp task                         // The region waits for it.
//   while (ready[i - 1].load() == 0) {}      // Needs a second thread.
#pragma once

#include "Analyse/BodyCopies.h"
#include "Support/Refusal.h"

#include "llvm/ADT/SmallVector.h"

#include <optional>
#include <set>
#include <string>

namespace llvm {
class Function;
class Instruction;
} // namespace llvm

namespace apollo {

/// What is done on the way to an abort or a throw has no later result.
llvm::SmallVector<const llvm::Instruction *>
instructionsThatReturn(const llvm::Function &F);

/// For an iteration with its calls inlined, and its locals in registers. If
/// given, `ToCertify` gets the symbols of the user's functions in other files,
/// and calls of those pass.
std::optional<Refusal>
findThreadDependence(llvm::Function &Iteration,
                     std::set<std::string> *ToCertify = nullptr);

/// For the bytes that each thread needs. A tuned loop may have several copies
/// of them on one stack.
std::optional<Refusal> checkStack(std::uint64_t Bytes);

/// Before handlers are removed from it.
std::optional<Refusal> findHandler(const llvm::Function &Iteration);

/// For the function that makes and destroys a thread's copy of the body, and
/// what `findPrivatePointers` found in it.
std::optional<Refusal>
findDependenceOfCopy(const llvm::Function &Copy,
                     const std::vector<ClosureBytes> &PrivatePointers);

/// For a body that may leave something in its copy for the next iteration.
Refusal keepsState(const llvm::Instruction *At);

} // namespace apollo
