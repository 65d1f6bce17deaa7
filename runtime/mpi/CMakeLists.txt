option(APOLLO_MPI "Build libapollo-mpi if MPI is found" ON)
if(NOT APOLLO_MPI)
  return()
endif()
if(PROJECT_IS_TOP_LEVEL)
  set(MPI_CXX_SKIP_MPICXX ON CACHE BOOL "Leave out MPI's C++ bindings")
endif()
find_package(MPI 3.1 COMPONENTS CXX GLOBAL)
if(NOT MPI_FOUND)
  message(STATUS "Building without libapollo-mpi, which needs MPI 3.1")
  return()
endif()

add_library(apollo-mpi-objects OBJECT
  # libapollo hides its own copies.
  ../support/messages.cpp
  ../support/pins.cpp
  ../support/settings.cpp
  ../support/variant.cpp)
target_link_libraries(apollo-mpi-objects PUBLIC apollo-runtime apollo-store MPI::MPI_CXX
  PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
set_target_properties(apollo-mpi-objects PROPERTIES
  CXX_VISIBILITY_PRESET hidden
  VISIBILITY_INLINES_HIDDEN ON)

add_library(apollo-mpi SHARED)
target_link_libraries(apollo-mpi PRIVATE apollo-mpi-objects PUBLIC apollo-runtime MPI::MPI_CXX)
# MPI keeps pointers to its callbacks.
target_link_options(apollo-mpi PRIVATE LINKER:--no-undefined LINKER:-z,nodelete)
set_target_properties(apollo-mpi PROPERTIES
  SOVERSION 2
  BUILD_WITH_INSTALL_RPATH ON
  INSTALL_RPATH "$ORIGIN"
  INSTALL_RPATH_USE_LINK_PATH ON)

add_subdirectory(collectives)
add_subdirectory(halo)
add_subdirectory(job)
add_subdirectory(support)
add_subdirectory(tuning)
