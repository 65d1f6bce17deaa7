apollo_unit_tests(search-tests
  SOURCES
    factorial_test.cpp
    history_store_test.cpp
    history_test.cpp
    search_test.cpp
    success_test.cpp
    surfaces.cpp
  LIBRARIES apollo-store)
set_target_properties(search-tests PROPERTIES UNITY_BUILD ON)
