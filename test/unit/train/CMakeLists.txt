apollo_unit_tests(train-tests
  SOURCES
    costs_test.cpp
    features_test.cpp
    general_tree_test.cpp
    kernel_tree_test.cpp
    terminal_test.cpp
    training_test.cpp
  LIBRARIES apollo-training)
set_target_properties(train-tests PROPERTIES UNITY_BUILD ON)
