find_package(GTest REQUIRED)

# Open MPI takes as variables what other launchers would refuse as arguments.
set(environment
  OMPI_ALLOW_RUN_AS_ROOT=1
  OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
  OMPI_MCA_btl=self,vader
  OMPI_MCA_hwloc_base_binding_policy=none
  OMPI_MCA_mpi_yield_when_idle=1
  OMPI_MCA_oob_tcp_if_include=lo
  OMPI_MCA_plm=isolated
  OMPI_MCA_pml=ob1
  OMPI_MCA_rmaps_base_oversubscribe=1
  PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe
  KMP_BLOCKTIME=0
  OMP_WAIT_POLICY=passive)
set_property(GLOBAL PROPERTY APOLLO_MPI_TEST_ENVIRONMENT ${environment})

# Adds the test mpi/NAME/N, which runs COMMAND on N ranks, for each N in RANKS.
function(apollo_mpi_run name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "RANKS;COMMAND;ENVIRONMENT")
  get_property(environment GLOBAL PROPERTY APOLLO_MPI_TEST_ENVIRONMENT)
  list(APPEND environment ${arg_ENVIRONMENT})
  foreach(ranks IN LISTS arg_RANKS)
    add_test(NAME mpi/${name}/${ranks} COMMAND "${MPIEXEC_EXECUTABLE}"
      ${MPIEXEC_NUMPROC_FLAG} ${ranks} ${MPIEXEC_PREFLAGS} ${arg_COMMAND})
    set_tests_properties(mpi/${name}/${ranks} PROPERTIES
      ENVIRONMENT "${environment}" LABELS mpi PROCESSORS ${ranks} TIMEOUT 300)
    if("mpi/${name}/${ranks}" IN_LIST APOLLO_QUICK_MPI_TESTS)
      set_property(TEST mpi/${name}/${ranks} APPEND PROPERTY LABELS quick)
    endif()
  endforeach()
endfunction()

# Builds the GoogleTest program mpi-NAME-tests, which sees the library's
# internals, and runs it on each number of RANKS.
function(apollo_mpi_tests name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;RANKS;ENVIRONMENT")
  set(target mpi-${name}-tests)
  add_executable(${target} ${arg_SOURCES})
  target_link_libraries(${target} PRIVATE mpi-test-main apollo-mpi-objects)
  target_precompile_headers(${target} PRIVATE <gtest/gtest.h>)
  set_target_properties(${target} PROPERTIES RUNTIME_OUTPUT_DIRECTORY .)
  apollo_mpi_run(${name} RANKS ${arg_RANKS} COMMAND $<TARGET_FILE:${target}>
    ENVIRONMENT ${arg_ENVIRONMENT})
endfunction()

# Builds resident.cpp into the program `resident`, with the host as its device.
function(apollo_mpi_resident_program name)
  set(program "${CMAKE_CURRENT_BINARY_DIR}/resident")
  add_custom_command(OUTPUT "${program}"
    COMMAND apollo-c++ --apollo-offload=host -std=c++17 -Wall -Wextra
      $<$<BOOL:${APOLLO_WERROR}>:-Werror> "-I${PROJECT_SOURCE_DIR}/test"
      "-isystem$<JOIN:$<TARGET_PROPERTY:MPI::MPI_CXX,INTERFACE_INCLUDE_DIRECTORIES>,;-isystem>"
      -DOMPI_SKIP_MPICXX -DMPICH_SKIP_MPICXX -MD -MF "${program}.d"
      "${CMAKE_CURRENT_SOURCE_DIR}/resident.cpp" -o "${program}" $<TARGET_FILE:apollo-mpi>
      "$<TARGET_PROPERTY:MPI::MPI_CXX,INTERFACE_LINK_LIBRARIES>"
    DEPENDS apollo-c++ apollo-plugin apollo-mpi resident.cpp DEPFILE "${program}.d"
    COMMAND_EXPAND_LISTS VERBATIM)
  add_custom_target(mpi-${name}-resident ALL DEPENDS "${program}" strict-device)
endfunction()

# Adds the test mpi/NAME, which runs that program with any further arguments on
# two ranks, and has the strict device count its launches.
function(apollo_mpi_resident_run name)
  # libomptarget reaches an OMPT tool only if it can dlopen the bare libomp.so.
  set(command "${MPIEXEC_EXECUTABLE}" ${MPIEXEC_NUMPROC_FLAG} 2 ${MPIEXEC_PREFLAGS}
    env "LD_PRELOAD=$<TARGET_FILE:strict-device>" "LD_LIBRARY_PATH=${LLVM_LIBRARY_DIR}"
    OMP_TARGET_OFFLOAD=mandatory "${CMAKE_CURRENT_BINARY_DIR}/resident" ${ARGN})
  add_test(NAME mpi/${name} COMMAND "${CMAKE_COMMAND}" "-Dcommand=${command}"
    -P "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/support/counts.cmake")
  get_property(environment GLOBAL PROPERTY APOLLO_MPI_TEST_ENVIRONMENT)
  set_tests_properties(mpi/${name} PROPERTIES
    ENVIRONMENT "${environment}" LABELS mpi PROCESSORS 2 TIMEOUT 300)
endfunction()

add_subdirectory(support)
add_subdirectory(collectives)
add_subdirectory(halo)
add_subdirectory(job)
add_subdirectory(tuning)
add_subdirectory(search)
