add_library(apollo-search STATIC
  brute_force.cpp
  descent.cpp
  effects.cpp
  evidence.cpp
  factorial.cpp
  group.cpp
  history.cpp
  history_file.cpp
  history_store.cpp
  machine.cpp
  playoff.cpp
  record.cpp
  screening.cpp
  search.cpp
  space.cpp
  standings.cpp)
target_link_libraries(apollo-search PUBLIC apollo-store)
set_target_properties(apollo-search PROPERTIES
  CXX_VISIBILITY_PRESET hidden
  VISIBILITY_INLINES_HIDDEN ON
  UNITY_BUILD ON)
