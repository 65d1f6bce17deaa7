find_package(Python3 3.9 REQUIRED COMPONENTS Interpreter)
find_program(APOLLO_LIT NAMES lit.py lit llvm-lit
  HINTS "${LLVM_INSTALL_PREFIX}/build/utils/lit" REQUIRED)

# RAJA is no dependency. Without it, its tests have only a stand-in.
find_package(RAJA QUIET)
if(RAJA_FOUND)
  foreach(library RAJA camp)
    get_target_property(folders ${library} INTERFACE_INCLUDE_DIRECTORIES)
    get_target_property(archive ${library} LOCATION)
    list(APPEND raja_includes ${folders})
    list(APPEND raja_libraries "${archive}")
  endforeach()
endif()

# Further arguments go to lit.
function(add_lit_test name file)
  add_test(NAME "${name}" COMMAND Python3::Interpreter "${APOLLO_LIT}" --verbose
    --skip-test-time-recording ${ARGN} "${CMAKE_CURRENT_BINARY_DIR}/${file}")
  get_filename_component(suite "${name}" DIRECTORY)
  set_tests_properties("${name}" PROPERTIES
    LABELS "${suite}" SKIP_REGULAR_EXPRESSION "UNSUPPORTED: Apollo" TIMEOUT 600)
endfunction()

file(GLOB lit_tests CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" */*.cpp */*.test)
list(FILTER lit_tests EXCLUDE REGEX "^(Inputs|bench|mpi|parsers|support|unit)/")
foreach(test IN LISTS lit_tests)
  add_lit_test("${test}" "${test}")
  if(RAJA_FOUND AND test MATCHES "^raja/")
    add_lit_test("real_${test}" "${test}" --param raja=real)
    # The two write the same files.
    set_tests_properties("${test}" "real_${test}" PROPERTIES RESOURCE_LOCK "${test}")
  endif()
endforeach()
include(QuickTests.cmake)
set_property(TEST ${APOLLO_QUICK_LIT_TESTS} APPEND PROPERTY LABELS quick)
# It builds all of Apollo.
set_tests_properties(package/fetch_content.test PROPERTIES TIMEOUT 1200 COST 1000)

if(LLVM_HOST_TRIPLE MATCHES "^x86_64")
  add_subdirectory(support/emulated_gpu)
endif()
add_subdirectory(unit)
if(TARGET apollo-mpi)
  add_subdirectory(mpi)
  get_target_property(mpi_includes MPI::MPI_CXX INTERFACE_INCLUDE_DIRECTORIES)
  get_target_property(mpi_libraries MPI::MPI_CXX INTERFACE_LINK_LIBRARIES)
  get_property(mpi_environment GLOBAL PROPERTY APOLLO_MPI_TEST_ENVIRONMENT)
endif()
configure_file(lit.site.cfg.py.in lit.site.cfg.py @ONLY)
add_subdirectory(bench)
add_subdirectory(parsers)
