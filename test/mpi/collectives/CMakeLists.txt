apollo_mpi_tests(collectives RANKS 1 2 3 4 8 SOURCES
  errors_test.cpp
  large_test.cpp
  layouts.cpp
  plans_test.cpp
  reductions_test.cpp
  transfers_test.cpp)

set(resident "${CMAKE_CURRENT_BINARY_DIR}/resident")
add_custom_command(OUTPUT "${resident}"
  COMMAND apollo-c++ --apollo-offload=host -std=c++17 -Wall -Wextra
    $<$<BOOL:${APOLLO_WERROR}>:-Werror>
    "-isystem$<JOIN:$<TARGET_PROPERTY:MPI::MPI_CXX,INTERFACE_INCLUDE_DIRECTORIES>,;-isystem>"
    -DOMPI_SKIP_MPICXX -DMPICH_SKIP_MPICXX -MD -MF "${resident}.d"
    "${CMAKE_CURRENT_SOURCE_DIR}/resident.cpp" -o "${resident}" $<TARGET_FILE:apollo-mpi>
    "$<TARGET_PROPERTY:MPI::MPI_CXX,INTERFACE_LINK_LIBRARIES>"
  DEPENDS apollo-c++ apollo-plugin apollo-mpi resident.cpp DEPFILE "${resident}.d"
  COMMAND_EXPAND_LISTS VERBATIM)
add_custom_target(mpi-collectives-resident ALL DEPENDS "${resident}" strict-device)

set(command "${MPIEXEC_EXECUTABLE}" ${MPIEXEC_NUMPROC_FLAG} 2 ${MPIEXEC_PREFLAGS}
  env "LD_PRELOAD=$<TARGET_FILE:strict-device>" "LD_LIBRARY_PATH=${LLVM_LIBRARY_DIR}"
  OMP_TARGET_OFFLOAD=mandatory "${resident}")
add_test(NAME mpi/collectives/resident COMMAND "${CMAKE_COMMAND}" "-Dcommand=${command}"
  -P "${CMAKE_CURRENT_SOURCE_DIR}/../halo/counts.cmake")
get_property(environment GLOBAL PROPERTY APOLLO_MPI_TEST_ENVIRONMENT)
set_tests_properties(mpi/collectives/resident PROPERTIES
  ENVIRONMENT "${environment}" LABELS mpi PROCESSORS 2 TIMEOUT 300)
