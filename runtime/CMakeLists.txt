add_library(apollo-runtime-objects OBJECT)
target_include_directories(apollo-runtime-objects
  PUBLIC "${PROJECT_SOURCE_DIR}/include" .)
target_compile_definitions(apollo-runtime-objects PRIVATE
  APOLLO_LIBOMPTARGET_SONAME="libomptarget.so.${LLVM_VERSION_MAJOR}.${LLVM_VERSION_MINOR}")
target_link_libraries(apollo-runtime-objects
  PUBLIC apollo-store "${APOLLO_LIBOMP}" Threads::Threads ${CMAKE_DL_LIBS})
set_target_properties(apollo-runtime-objects PROPERTIES
  CXX_VISIBILITY_PRESET hidden
  VISIBILITY_INLINES_HIDDEN ON)

# Not among the objects, which the unit tests link into programs of their own.
add_library(apollo-runtime SHARED
  interpose/allocation.cpp
  interpose/locks.cpp
  interpose/mpi_buffers.cpp
  interpose/mpi_calls.cpp
  interpose/paths_and_structs.cpp
  interpose/rarer_calls.cpp
  interpose/system_calls.cpp)
target_link_libraries(apollo-runtime PRIVATE apollo-runtime-objects)
target_include_directories(apollo-runtime
  INTERFACE "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>")
target_link_options(apollo-runtime PRIVATE LINKER:--no-undefined LINKER:-z,nodelete
  "LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/interpose/versions.map")
set_target_properties(apollo-runtime PROPERTIES
  CXX_VISIBILITY_PRESET hidden
  VISIBILITY_INLINES_HIDDEN ON
  OUTPUT_NAME apollo
  SOVERSION 2
  # Or CMake pads the path with an empty entry, which means the current folder.
  BUILD_WITH_INSTALL_RPATH ON
  INSTALL_RPATH "${LLVM_LIBRARY_DIR}")

# Each includes only those before it.
apollo_layers(apollo-runtime
  support
  tuning tuning/search
  store
  session/caliper session
  footprint
  heap
  device/loader device/cuda device
  data data/residency data/extents data/staging
  interpose
  profile
  kernel
  function_set
  mpi/support mpi/job mpi/tuning mpi/halo mpi/collectives
  check/common check/strict check/results check)

foreach(folder support tuning store session footprint heap device data profile kernel function_set check mpi)
  add_subdirectory(${folder})
endforeach()
