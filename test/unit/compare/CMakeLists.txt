apollo_unit_tests(compare-tests
  SOURCES comparison_test.cpp outputs_test.cpp
  LIBRARIES apollo-comparing)
