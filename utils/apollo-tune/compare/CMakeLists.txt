add_library(apollo-comparing STATIC
  compare.cpp
  comparison.cpp
  comparison_json.cpp
  comparison_page.cpp
  comparison_text.cpp
  outputs.cpp
  printed_line.cpp
  timed_run.cpp)
target_link_libraries(apollo-comparing
  PUBLIC apollo-process apollo-training PRIVATE apollo-reporting)
set_target_properties(apollo-comparing PROPERTIES
  UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
target_link_libraries(apollo-tune PRIVATE apollo-comparing)
