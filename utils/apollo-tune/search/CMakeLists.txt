add_library(apollo-command-search STATIC
  combinations.cpp
  command_search.cpp
  constraint.cpp
  constraint_parser.cpp
  cost_file.cpp
  cost_reader.cpp
  descendants.cpp
  execution.cpp
  exploration.cpp
  invocation.cpp
  journal.cpp
  journal_format.cpp
  members.cpp
  numbers.cpp
  output_pipe.cpp
  parameter.cpp
  results_json.cpp
  results_text.cpp
  runner.cpp
  specification.cpp
  word.cpp)
target_link_libraries(apollo-command-search PUBLIC apollo-store apollo-training)
set_target_properties(apollo-command-search PROPERTIES
  UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
target_link_libraries(apollo-tune PRIVATE apollo-command-search)
