target_sources(apollo-runtime-objects PRIVATE
  catalogue.cpp
  entry_points.cpp
  running_set.cpp
  searching_tuner.cpp
  selecting_tuner.cpp
  set_report.cpp)
