target_sources(apollo-mpi-objects PRIVATE
  accumulator.cpp
  algorithm.cpp
  allgatherv.cpp
  allreduce.cpp
  alltoall.cpp
  bcast.cpp
  buffers.cpp
  datatype.cpp
  executor.cpp
  operation.cpp
  partial_results.cpp
  plan.cpp
  redistribution.cpp
  reduce.cpp
  reduce_kernels.cpp
  reduction.cpp
  result_staging.cpp
  retained_op.cpp
  schedule.cpp
  schedule_runner.cpp
  tree.cpp
  type_signature.cpp)
# A fused multiply-add would keep a complex product from commuting.
set_source_files_properties(reduce_kernels.cpp TARGET_DIRECTORY apollo-mpi-objects
  PROPERTIES COMPILE_OPTIONS "-fno-fast-math;-ffp-contract=off")
