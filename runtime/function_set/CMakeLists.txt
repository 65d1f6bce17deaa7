target_sources(apollo-runtime-objects PRIVATE
  catalogue.cpp
  entry_points.cpp
  running_set.cpp
  set_report.cpp)
