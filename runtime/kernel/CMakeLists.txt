target_sources(apollo-runtime-objects PRIVATE
  atomic_merge.cpp
  atomics_gate.cpp
  block_partials.cpp
  candidates.cpp
  choices.cpp
  host_variants.cpp
  kernel_state.cpp
  kernel_tuning.cpp
  launch.cpp
  offload.cpp
  private_copies.cpp
  report.cpp
  runner.cpp
  shared_threshold.cpp
  threads.cpp
  tile_totals.cpp
  tuned_launch.cpp
  workload.cpp)
set_source_files_properties(launch.cpp threads.cpp TARGET_DIRECTORY apollo-runtime-objects
  PROPERTIES COMPILE_OPTIONS -fopenmp)
if(CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
  set_source_files_properties(atomic_merge.cpp TARGET_DIRECTORY apollo-runtime-objects
    PROPERTIES COMPILE_OPTIONS -mcx16)
endif()
