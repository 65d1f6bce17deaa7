# apollo-amr-mpi has the objects of apollo-amr, but for main(). That is compiled
# for each target, as it holds the halo exchange's device code.
get_property(includes TARGET MPI::MPI_CXX PROPERTY INTERFACE_INCLUDE_DIRECTORIES)
get_property(definitions TARGET MPI::MPI_CXX PROPERTY INTERFACE_COMPILE_DEFINITIONS)
get_property(libraries TARGET MPI::MPI_CXX PROPERTY INTERFACE_LINK_LIBRARIES)
list(TRANSFORM includes PREPEND -isystem)
list(TRANSFORM definitions PREPEND -D)
set(link_flags)
foreach(library IN LISTS libraries)
  get_filename_component(folder "${library}" DIRECTORY)
  list(APPEND link_flags "${library}" "-Wl,-rpath,${folder}")
endforeach()

foreach(offload IN ITEMS none host)
  set(objects ${amr_kernels_${offload}})
  apollo_bench_compile(objects ${offload} SOURCES main.cpp FLAGS ${includes} ${definitions})
  # After apollo-amr, or two targets would race to compile the kernels.
  apollo_bench_link(apollo-amr-mpi ${offload}
    OBJECTS ${objects} $<TARGET_OBJECTS:amr-mesh> $<TARGET_OBJECTS:amr-run>
    FLAGS $<TARGET_LINKER_FILE:apollo-mpi> ${link_flags}
    DEPENDS amr-mesh amr-run apollo-mpi apollo-amr-${offload})
endforeach()

add_test(NAME mpi/amr COMMAND "${Python3_EXECUTABLE}" "${CMAKE_CURRENT_SOURCE_DIR}/../tests/ranks.py"
  "--decks=${CMAKE_CURRENT_SOURCE_DIR}/../decks" --serial=$<TARGET_FILE:amr-serial>
  "--none=${APOLLO_BENCH_DIR}/none/apollo-amr-mpi" "--host=${APOLLO_BENCH_DIR}/host/apollo-amr-mpi"
  --tune=$<TARGET_FILE:apollo-tune> --strict-device=$<TARGET_FILE:strict-device>
  "--llvm-libdir=${LLVM_LIBRARY_DIR}"
  -- "${MPIEXEC_EXECUTABLE}" ${MPIEXEC_PREFLAGS} ${MPIEXEC_NUMPROC_FLAG})
add_test(NAME mpi/measure-ranks COMMAND "${Python3_EXECUTABLE}" -B
  "${PROJECT_SOURCE_DIR}/utils/bench" ranks --quick --programs none --build "${PROJECT_BINARY_DIR}")
get_property(environment GLOBAL PROPERTY APOLLO_MPI_TEST_ENVIRONMENT)
set_tests_properties(mpi/amr mpi/measure-ranks PROPERTIES
  ENVIRONMENT "${environment}" LABELS mpi PROCESSORS 4 TIMEOUT 600)
