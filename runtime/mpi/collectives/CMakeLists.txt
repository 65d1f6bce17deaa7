target_sources(apollo-mpi-objects PRIVATE
  algorithm.cpp
  allgatherv.cpp
  allreduce.cpp
  alltoall.cpp
  arguments.cpp
  arithmetic.cpp
  bcast.cpp
  borrowed_op.cpp
  buffers.cpp
  combiner.cpp
  element_type.cpp
  engine.cpp
  exchange.cpp
  fold.cpp
  gathering.cpp
  grouping.cpp
  number_kind.cpp
  operation.cpp
  partial_results.cpp
  plan.cpp
  program.cpp
  redistribution.cpp
  reduce.cpp
  reduction.cpp
  runner.cpp
  signature.cpp
  staged_result.cpp
  tree.cpp)
# A fused multiply-add would keep a complex product from commuting.
set_source_files_properties(arithmetic.cpp TARGET_DIRECTORY apollo-mpi-objects
  PROPERTIES COMPILE_OPTIONS "-fno-fast-math;-ffp-contract=off")
