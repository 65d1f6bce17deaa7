# What everything that includes LLVM's or Clang's headers is compiled with.
add_library(apollo-llvm-headers INTERFACE)
target_include_directories(apollo-llvm-headers SYSTEM INTERFACE ${LLVM_INCLUDE_DIRS})
target_include_directories(apollo-llvm-headers INTERFACE .)
target_compile_options(apollo-llvm-headers INTERFACE
  -fno-exceptions -fvisibility=hidden $<$<NOT:$<BOOL:${LLVM_ENABLE_RTTI}>>:-fno-rtti>)

# The stages that need no AST.
add_library(apollo-ir STATIC
  Support/LoopFilter.cpp
  IR/ConstrainedOperations.cpp
  IR/Inline.cpp
  IR/LibraryFunctions.cpp
  IR/Passes.cpp
  IR/RefusalCollector.cpp
  Optimise/Certificates.cpp
  Optimise/DeviceIterations.cpp
  Optimise/Interleaving.cpp
  Optimise/Internalise.cpp
  Optimise/Invariants.cpp
  Optimise/Lanes.cpp
  Optimise/LinkedGlobals.cpp
  Optimise/MaskedStores.cpp
  Optimise/OpenMPOpt.cpp
  Optimise/Pipeline.cpp
  Optimise/PrivateCopies.cpp
  Optimise/Rounding.cpp
  Optimise/Rows.cpp
  Optimise/SharedIterations.cpp
  Optimise/Stubs.cpp
  Footprint/Density.cpp
  Footprint/Footprint.cpp
  Footprint/Polynomial.cpp
  Footprint/Term.cpp
  Normalise/DeviceCode.cpp
  Normalise/ForwardLoads.cpp
  Normalise/Inputs.cpp
  Normalise/Normalise.cpp
  Normalise/Paths.cpp
  Normalise/UnfoldLoads.cpp
  Normalise/UnpackStructs.cpp
  Access/Atomics.cpp
  Access/Directions.cpp
  Access/Escapes.cpp
  Access/Guards.cpp
  Access/Pointers.cpp
  Access/PointsTo.cpp
  Access/Recurrences.cpp
  Access/Regions.cpp
  Access/Sites.cpp
  Access/Values.cpp
  Inspect/Expressions.cpp
  Inspect/Slice.cpp
  Inspect/SlicePrinter.cpp
  Analyse/Accumulation.cpp
  Analyse/Alignment.cpp
  Analyse/Analyse.cpp
  Analyse/BodyCopies.cpp
  Analyse/Coverage.cpp
  Analyse/HeldReducers.cpp
  Analyse/Independence.cpp
  Analyse/LaneObstacles.cpp
  Analyse/MemoryUses.cpp
  Analyse/Nesting.cpp
  Analyse/OwnMemory.cpp
  Analyse/PrivateVariables.cpp
  Analyse/Races.cpp
  Analyse/Reducers.cpp
  Analyse/Repeatability.cpp
  Analyse/SetUp.cpp
  Analyse/TeamCode.cpp
  Analyse/ThreadDependence.cpp
  Features/Disassemble.cpp
  Features/MachineCode.cpp
  Features/Mnemonics.cpp
  Plan/KernelPlan.cpp
  Emit/Appendix.cpp
  Emit/Census.cpp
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
  Emit/TermPrinter.cpp)
target_link_libraries(apollo-ir PUBLIC apollo-llvm-headers)
target_precompile_headers(apollo-ir PRIVATE
  <llvm/Analysis/LoopInfo.h>
  <llvm/Analysis/ScalarEvolutionExpressions.h>
  <llvm/Analysis/ValueTracking.h>
  <llvm/IR/Dominators.h>
  <llvm/IR/IRBuilder.h>
  <llvm/IR/IntrinsicInst.h>
  <llvm/IR/Module.h>)

add_library(apollo-compiler STATIC
  Discover/CodeHash.cpp
  Discover/Elements.cpp
  Discover/Identity.cpp
  Discover/InputNames.cpp
  Discover/Kernels.cpp
  Discover/Keys.cpp
  Discover/Libraries.cpp
  Discover/NestedKernels.cpp
  Discover/Places.cpp
  Discover/SourceLoop.cpp
  Lower/Edits.cpp
  Lower/Lower.cpp
  Lower/MarkModule.cpp
  Lower/ReducerNotes.cpp
  Lower/TargetUses.cpp
  Lower/Tokens.cpp
  Driver/DeviceCheck.cpp
  Driver/Diagnose.cpp
  Driver/FrontEnds.cpp
  Driver/HostResults.cpp
  Driver/Options.cpp
  Driver/Preparations.cpp
  Driver/Transform.cpp
  Driver/Translate.cpp)
target_link_libraries(apollo-compiler PUBLIC apollo-ir)
target_precompile_headers(apollo-compiler PRIVATE
  <clang/AST/ASTContext.h>
  <clang/AST/DeclTemplate.h>
  <clang/Frontend/CompilerInstance.h>
  <llvm/IR/Module.h>)

set(front_ends FrontEnd/Forall FrontEnd/OpenMP FrontEnd/Raja)
foreach(folder IN LISTS front_ends)
  add_subdirectory(${folder})
endforeach()

# Each includes only those before it.
apollo_layers(apollo-ir
  Support IR Optimise
  Footprint Normalise Access Inspect Analyse Features
  Plan Emit
  Discover Lower
  FrontEnd ${front_ends}
  Driver)
