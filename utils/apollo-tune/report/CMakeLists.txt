add_library(apollo-reporting STATIC
  analysis.cpp
  axes.cpp
  charts.cpp
  choices.cpp
  formatting.cpp
  kernel_section.cpp
  markup.cpp
  page.cpp
  palette.cpp
  report.cpp
  tree_view.cpp)
target_link_libraries(apollo-reporting PRIVATE apollo-training)
set_target_properties(apollo-reporting PROPERTIES
  UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
target_link_libraries(apollo-tune PRIVATE apollo-reporting)
