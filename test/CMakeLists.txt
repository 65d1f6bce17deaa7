find_package(Python3 3.9 REQUIRED COMPONENTS Interpreter)
find_program(APOLLO_LIT NAMES lit.py lit llvm-lit
  HINTS "${LLVM_INSTALL_PREFIX}/build/utils/lit" REQUIRED)

configure_file(lit.site.cfg.py.in lit.site.cfg.py @ONLY)
file(GLOB lit_tests CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" */*.cpp */*.test)
list(FILTER lit_tests EXCLUDE REGEX "^(Inputs|bench|mpi|parsers|support|unit)/")
foreach(test IN LISTS lit_tests)
  add_test(NAME "${test}" COMMAND Python3::Interpreter "${APOLLO_LIT}" --verbose
    --skip-test-time-recording "${CMAKE_CURRENT_BINARY_DIR}/${test}")
  get_filename_component(suite "${test}" DIRECTORY)
  set_tests_properties("${test}" PROPERTIES
    LABELS "${suite}" SKIP_REGULAR_EXPRESSION "UNSUPPORTED: Apollo" TIMEOUT 600)
endforeach()

add_subdirectory(unit)
if(TARGET apollo-mpi)
  add_subdirectory(mpi)
endif()
add_subdirectory(bench)
add_subdirectory(parsers)
