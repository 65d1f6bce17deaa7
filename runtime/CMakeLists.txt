add_library(apollo-runtime-objects OBJECT
  device/block.cpp
  device/device.cpp
  device/extent_check.cpp
  device/host_memory.cpp
  device/libomptarget.cpp
  device/mappings.cpp
  device/offload.cpp
  device/relocations.cpp
  device/staging.cpp
  device/wrappers.cpp
  dispatch/atomics_gate.cpp
  dispatch/features.cpp
  dispatch/kernel_state.cpp
  dispatch/launch.cpp
  dispatch/report.cpp
  dispatch/runner.cpp
  launch/current_data.cpp
  launch/extent_cache.cpp
  launch/inspection.cpp
  launch/known_extents.cpp
  launch/launch_data.cpp
  residency/entry_points.cpp
  residency/residency.cpp
  residency/resident_array.cpp
  sections/byte_ranges.cpp
  sections/evaluator.cpp
  sections/extent.cpp
  sections/footprint.cpp
  sections/interval.cpp
  support/messages.cpp
  support/settings.cpp
  tuner/placement.cpp
  tuner/race.cpp
  tuner/size_tuner.cpp)
target_include_directories(apollo-runtime-objects
  PUBLIC "${PROJECT_SOURCE_DIR}/include" .)
target_compile_definitions(apollo-runtime-objects PRIVATE
  APOLLO_LIBOMPTARGET_SONAME="libomptarget.so.${LLVM_VERSION_MAJOR}.${LLVM_VERSION_MINOR}")
target_link_libraries(apollo-runtime-objects
  PUBLIC "${APOLLO_LIBOMP}" Threads::Threads ${CMAKE_DL_LIBS})
set_target_properties(apollo-runtime-objects PROPERTIES
  CXX_VISIBILITY_PRESET hidden
  VISIBILITY_INLINES_HIDDEN ON)

add_library(apollo-runtime SHARED)
target_link_libraries(apollo-runtime PRIVATE apollo-runtime-objects)
target_include_directories(apollo-runtime INTERFACE "${PROJECT_SOURCE_DIR}/include")
target_link_options(apollo-runtime PRIVATE LINKER:--no-undefined LINKER:-z,nodelete)
set_target_properties(apollo-runtime PROPERTIES
  OUTPUT_NAME apollo
  SOVERSION 1
  INSTALL_RPATH "${LLVM_LIBRARY_DIR}")
install(TARGETS apollo-runtime LIBRARY DESTINATION lib)

foreach(part IN ITEMS store search function_set caliper)
  if(EXISTS "${CMAKE_CURRENT_SOURCE_DIR}/${part}/CMakeLists.txt")
    add_subdirectory(${part})
  endif()
endforeach()
