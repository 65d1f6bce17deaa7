# What everything that includes LLVM's or Clang's headers is compiled with.
add_library(apollo-llvm-headers INTERFACE)
target_include_directories(apollo-llvm-headers SYSTEM INTERFACE ${LLVM_INCLUDE_DIRS})
target_include_directories(apollo-llvm-headers INTERFACE .)
target_compile_options(apollo-llvm-headers INTERFACE
  -fno-exceptions -fvisibility=hidden $<$<NOT:$<BOOL:${LLVM_ENABLE_RTTI}>>:-fno-rtti>)

# The stages that need no AST.
add_library(apollo-ir STATIC
  Analyse/Alignment.cpp
  Analyse/Analyse.cpp
  Analyse/Atomics.cpp
  Analyse/Copies.cpp
  Analyse/Density.cpp
  Analyse/DeviceCode.cpp
  Analyse/Directions.cpp
  Analyse/Escapes.cpp
  Analyse/Footprint.cpp
  Analyse/Forward.cpp
  Analyse/Guards.cpp
  Analyse/HeldReducers.cpp
  Analyse/Independence.cpp
  Analyse/Inputs.cpp
  Analyse/Library.cpp
  Analyse/Nesting.cpp
  Analyse/Normalise.cpp
  Analyse/Packing.cpp
  Analyse/Paths.cpp
  Analyse/Pointers.cpp
  Analyse/PointsTo.cpp
  Analyse/Polynomial.cpp
  Analyse/Races.cpp
  Analyse/Recurrences.cpp
  Analyse/Reducers.cpp
  Analyse/Refuser.cpp
  Analyse/Regions.cpp
  Analyse/Repeatability.cpp
  Analyse/Sites.cpp
  Analyse/Term.cpp
  Analyse/Threads.cpp
  Analyse/Unfold.cpp
  Analyse/Values.cpp
  Emit/Appendix.cpp
  Emit/Describe.cpp
  Emit/HostVariants.cpp
  Emit/Identifiers.cpp
  Emit/Images.cpp
  Emit/Inspector.cpp
  Emit/Objects.cpp
  Emit/Reductions.cpp
  Emit/Report.cpp
  Emit/ResultInfo.cpp
  Emit/TargetRegion.cpp
  Emit/TermPrinter.cpp
  Features/Disassemble.cpp
  Features/MachineCode.cpp
  Features/Mnemonics.cpp
  Inspect/Expressions.cpp
  Inspect/Slice.cpp
  Inspect/Transcribe.cpp
  Lower/Inline.cpp
  Lower/Passes.cpp
  Optimise/DeviceIterations.cpp
  Optimise/Interleaving.cpp
  Optimise/Invariants.cpp
  Optimise/Lanes.cpp
  Optimise/LinkedGlobals.cpp
  Optimise/Overwrites.cpp
  Optimise/OwnCopies.cpp
  Optimise/Pipeline.cpp
  Optimise/Rounding.cpp
  Optimise/Rows.cpp
  Optimise/SharedIterations.cpp
  Optimise/Stubs.cpp
  Plan/KernelPlan.cpp
  Raja/Filter.cpp)
target_link_libraries(apollo-ir PUBLIC apollo-llvm-headers)
target_precompile_headers(apollo-ir PRIVATE
  <llvm/Analysis/LoopInfo.h>
  <llvm/Analysis/ScalarEvolutionExpressions.h>
  <llvm/Analysis/ValueTracking.h>
  <llvm/IR/Dominators.h>
  <llvm/IR/IRBuilder.h>
  <llvm/IR/IntrinsicInst.h>
  <llvm/IR/Module.h>)

add_library(apollo-frontend STATIC
  Discover/Bounds.cpp
  Discover/CodeHash.cpp
  Discover/Elements.cpp
  Discover/Enclosure.cpp
  Discover/Identity.cpp
  Discover/InputNames.cpp
  Discover/Kernels.cpp
  Discover/Keys.cpp
  Discover/Libraries.cpp
  Discover/Places.cpp
  Driver/DeviceCheck.cpp
  Driver/Diagnose.cpp
  Driver/Handover.cpp
  Driver/Options.cpp
  Driver/Transform.cpp
  Driver/Translate.cpp
  Lower/Lower.cpp
  Lower/Marks.cpp
  Lower/TargetUses.cpp
  Raja/Calls.cpp
  Raja/Closure.cpp
  Raja/Guards.cpp
  Raja/Loops.cpp
  Raja/Policies.cpp
  Raja/Preamble.cpp
  Raja/ReducerNotes.cpp)
target_link_libraries(apollo-frontend PUBLIC apollo-ir)
target_precompile_headers(apollo-frontend PRIVATE
  <clang/AST/ASTContext.h>
  <clang/AST/DeclTemplate.h>
  <clang/Frontend/CompilerInstance.h>
  <llvm/IR/Module.h>)
