apollo_mpi_tests(halo SOURCES errors_test.cpp exchange_test.cpp library.cpp RANKS 1 2 3 4 8)

set(resident "${CMAKE_CURRENT_BINARY_DIR}/resident")
add_custom_command(OUTPUT "${resident}"
  COMMAND apollo-c++ --apollo-offload=host -std=c++17 -Wall -Wextra
    $<$<BOOL:${APOLLO_WERROR}>:-Werror> "-I${PROJECT_SOURCE_DIR}/test"
    "-isystem$<JOIN:$<TARGET_PROPERTY:MPI::MPI_CXX,INTERFACE_INCLUDE_DIRECTORIES>,;-isystem>"
    -DOMPI_SKIP_MPICXX -DMPICH_SKIP_MPICXX -MD -MF "${resident}.d"
    "${CMAKE_CURRENT_SOURCE_DIR}/resident.cpp" -o "${resident}" $<TARGET_FILE:apollo-mpi>
    "$<TARGET_PROPERTY:MPI::MPI_CXX,INTERFACE_LINK_LIBRARIES>"
  DEPENDS apollo-c++ apollo-plugin apollo-mpi resident.cpp DEPFILE "${resident}.d"
  COMMAND_EXPAND_LISTS VERBATIM)
add_custom_target(mpi-halo-resident ALL DEPENDS "${resident}" strict-device)

get_property(environment GLOBAL PROPERTY APOLLO_MPI_TEST_ENVIRONMENT)
foreach(part IN ITEMS counted states)
  # libomptarget reaches an OMPT tool only if it can dlopen the bare libomp.so.
  set(command "${MPIEXEC_EXECUTABLE}" ${MPIEXEC_NUMPROC_FLAG} 2 ${MPIEXEC_PREFLAGS}
    env "LD_PRELOAD=$<TARGET_FILE:strict-device>" "LD_LIBRARY_PATH=${LLVM_LIBRARY_DIR}"
    OMP_TARGET_OFFLOAD=mandatory "${resident}" ${part})
  add_test(NAME mpi/halo/resident-${part} COMMAND "${CMAKE_COMMAND}" "-Dcommand=${command}"
    -P "${CMAKE_CURRENT_SOURCE_DIR}/counts.cmake")
  set_tests_properties(mpi/halo/resident-${part} PROPERTIES
    ENVIRONMENT "${environment}" LABELS mpi PROCESSORS 2 TIMEOUT 300)
endforeach()
apollo_mpi_run(halo/resident-checked RANKS 2 COMMAND "${resident}" states
  ENVIRONMENT APOLLO_CHECK=1)
