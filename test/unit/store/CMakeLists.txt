apollo_unit_tests(store-tests
  SOURCES
    files_test.cpp
    json_test.cpp
    model_library_test.cpp
    model_test.cpp
    sample_files_test.cpp
    sample_table_test.cpp
  LIBRARIES apollo-sample-reader Threads::Threads)
# Together and unoptimised, they compile in a fraction of the time.
set_target_properties(store-tests PROPERTIES UNITY_BUILD ON DISABLE_PRECOMPILE_HEADERS ON)
target_compile_options(store-tests PRIVATE -O0)
