add_library(apollo-runtime-objects OBJECT
  device/atomic_bytes.cpp
  device/binary_descriptor.cpp
  device/block.cpp
  device/device.cpp
  device/device_image.cpp
  device/extent_check.cpp
  device/host_memory.cpp
  device/libomptarget.cpp
  device/link.cpp
  device/link_order.cpp
  device/loaded_objects.cpp
  device/mappings.cpp
  device/missing_kernels.cpp
  device/offload.cpp
  device/offload_binary.cpp
  device/rank_device.cpp
  device/relocations.cpp
  device/staging.cpp
  device/transfer_buffer.cpp
  device/transfers.cpp
  device/wrappers.cpp
  dispatch/atomics_gate.cpp
  dispatch/block_shares.cpp
  dispatch/candidates.cpp
  dispatch/host_variants.cpp
  dispatch/kernel_state.cpp
  dispatch/launch.cpp
  dispatch/learning.cpp
  dispatch/report.cpp
  dispatch/runner.cpp
  dispatch/shared_restraint.cpp
  dispatch/threads.cpp
  dispatch/tuned_launch.cpp
  dispatch/workload.cpp
  launch/current_data.cpp
  launch/extent_cache.cpp
  launch/independence.cpp
  launch/index_bounds.cpp
  launch/inspection.cpp
  launch/known_extents.cpp
  launch/launch_data.cpp
  residency/blocks.cpp
  residency/entry_points.cpp
  residency/library_loops.cpp
  residency/residency.cpp
  residency/tracked_array.cpp
  residency/watched_blocks.cpp
  sections/all_extents.cpp
  sections/byte_ranges.cpp
  sections/density.cpp
  sections/evaluator.cpp
  sections/extent.cpp
  sections/footprint.cpp
  sections/interval.cpp
  sections/range_tree.cpp
  sections/rows.cpp
  selection/advisor.cpp
  selection/features.cpp
  selection/folder.cpp
  selection/history_packet.cpp
  selection/job.cpp
  selection/record_pool.cpp
  selection/recorder.cpp
  selection/records.cpp
  selection/sample_pool.cpp
  selection/selector.cpp
  support/messages.cpp
  support/settings.cpp
  support/variant.cpp
  tuner/contest.cpp
  tuner/estimates.cpp
  tuner/exploration.cpp
  tuner/observations.cpp
  tuner/online_tuner.cpp
  tuner/placement.cpp
  tuner/restraint.cpp
  tuner/rota.cpp
  tuner/size_tuner.cpp
  tuner/window.cpp)
set_source_files_properties(dispatch/threads.cpp PROPERTIES COMPILE_OPTIONS -fopenmp)
target_include_directories(apollo-runtime-objects
  PUBLIC "${PROJECT_SOURCE_DIR}/include" .)
target_compile_definitions(apollo-runtime-objects PRIVATE
  APOLLO_LIBOMPTARGET_SONAME="libomptarget.so.${LLVM_VERSION_MAJOR}.${LLVM_VERSION_MINOR}")
target_link_libraries(apollo-runtime-objects
  PUBLIC apollo-search apollo-store "${APOLLO_LIBOMP}" Threads::Threads ${CMAKE_DL_LIBS})
set_target_properties(apollo-runtime-objects PROPERTIES
  CXX_VISIBILITY_PRESET hidden
  VISIBILITY_INLINES_HIDDEN ON)

# Not among the objects, which the unit tests link into programs of their own.
add_library(apollo-runtime SHARED residency/deallocation.cpp)
target_link_libraries(apollo-runtime PRIVATE apollo-runtime-objects)
target_include_directories(apollo-runtime
  INTERFACE "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>")
target_link_options(apollo-runtime PRIVATE LINKER:--no-undefined LINKER:-z,nodelete)
set_target_properties(apollo-runtime PROPERTIES
  CXX_VISIBILITY_PRESET hidden
  VISIBILITY_INLINES_HIDDEN ON
  OUTPUT_NAME apollo
  SOVERSION 2
  # Or CMake pads the path with an empty entry, which means the current folder.
  BUILD_WITH_INSTALL_RPATH ON
  INSTALL_RPATH "${LLVM_LIBRARY_DIR}")

add_subdirectory(cuda)
add_subdirectory(store)
add_subdirectory(search)
add_subdirectory(function_set)
add_subdirectory(caliper)
add_subdirectory(check)
add_subdirectory(mpi)
