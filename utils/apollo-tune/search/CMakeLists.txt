# Not muparser: it loads libgomp, which under OMP_PROC_BIND would confine this
# process, and so the tuned command, to one core.
find_package(pegtl 3.2 REQUIRED)

add_library(apollo-command-search STATIC
  combinations.cpp
  command_search.cpp
  command_tuner.cpp
  constraint.cpp
  cost_reader.cpp
  execution.cpp
  invocation.cpp
  journal.cpp
  journal_format.cpp
  output_pipe.cpp
  parameter.cpp
  results_json.cpp
  results_text.cpp
  specification.cpp
  word.cpp)
target_link_libraries(apollo-command-search
  PUBLIC apollo-process apollo-training PRIVATE taocpp::pegtl)
# Unoptimised, PEGTL would overflow the stack on deeply nested parentheses.
set_source_files_properties(constraint.cpp PROPERTIES COMPILE_OPTIONS -O2)
set_target_properties(apollo-command-search PROPERTIES
  UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
target_link_libraries(apollo-tune PRIVATE apollo-command-search)
