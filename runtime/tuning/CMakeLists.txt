add_library(apollo-tuning STATIC
  estimates.cpp
  feature_splits.cpp
  history.cpp
  online_tuner.cpp
  race.cpp
  record.cpp
  round_robin.cpp
  rounds.cpp
  size_tuner.cpp
  threading_threshold.cpp
  trial_budget.cpp
  trials.cpp
  window.cpp
  search/attribute_scores.cpp
  search/brute_force.cpp
  search/descent.cpp
  search/effects.cpp
  search/factorial.cpp
  search/group.cpp
  search/measurements.cpp
  search/screening.cpp
  search/search.cpp
  search/space.cpp)
target_include_directories(apollo-tuning
  PUBLIC "${PROJECT_SOURCE_DIR}/include" "${PROJECT_SOURCE_DIR}/runtime")
set_target_properties(apollo-tuning PROPERTIES
  CXX_VISIBILITY_PRESET hidden
  VISIBILITY_INLINES_HIDDEN ON
  UNITY_BUILD ON)
