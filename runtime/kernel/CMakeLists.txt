target_sources(apollo-runtime-objects PRIVATE
  atomics_gate.cpp
  block_partials.cpp
  candidates.cpp
  census.cpp
  host_variants.cpp
  kernel_state.cpp
  kernel_tuning.cpp
  launch.cpp
  offload.cpp
  report.cpp
  runner.cpp
  shared_threshold.cpp
  threads.cpp
  tuned_launch.cpp
  workload.cpp)
set_source_files_properties(launch.cpp threads.cpp TARGET_DIRECTORY apollo-runtime-objects
  PROPERTIES COMPILE_OPTIONS -fopenmp)
