apollo_unit_tests(command-search-tests
  SOURCES
    command_tuner_test.cpp
    constraint_test.cpp
    cost_reader_test.cpp
    journal_test.cpp
    netpipe_test.cpp
    specification_test.cpp
  LIBRARIES apollo-command-search)
target_compile_options(command-search-tests PRIVATE -O0)
set_target_properties(command-search-tests PROPERTIES UNITY_BUILD ON)
