// Makes one straight piece of code of a body, which all its variants then get.
//
// Optimised apart, they would round differently. Their helpers would also have
// many callers, and so be neither inlined nor compiled for wider vectors.
#pragma once

#include "llvm/ADT/SetVector.h"
#include "llvm/IR/PassManager.h"

namespace apollo {

inline constexpr unsigned MostUnrolledTrips = 16;

/// Whether it is an instance of `detail::shared_iteration`.
bool isSharedIteration(const llvm::Function &F);

/// Before LLVM's inliner.
void deferIterationInlining(llvm::Module &M);

// Each returns whether it did anything.

bool inlineHelpers(llvm::Function &Iteration,
                   llvm::FunctionAnalysisManager &Known);

/// Asks for short loops to be unrolled, if that leaves none. Local arrays then
/// become registers, and the row can go into vector lanes.
bool unrollShortLoops(llvm::Function &Iteration,
                      llvm::FunctionAnalysisManager &Known);

/// But not where wider vectors would change how the iteration passes one.
bool inlineIterations(llvm::Function &Variant);

/// Those around the rows, such as a destructor of the body's copy. Its members
/// and totals would otherwise stay in memory, and keep the row out of lanes.
void inlineCallsOnLocals(llvm::Function &Variant,
                         llvm::FunctionAnalysisManager &Known);

/// The functions of this file that an iteration calls.
llvm::SetVector<llvm::Function *> localHelpersIn(llvm::Module &M);

/// A helper that the iterations have inlined may be left with one call, in the
/// loop as written. LLVM would have inlined that, had it been the only one.
/// Returns the function that it was inlined into, if any.
llvm::Function *inlineLastCall(llvm::Function &Helper,
                               llvm::FunctionAnalysisManager &Known);

} // namespace apollo
