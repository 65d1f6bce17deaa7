target_sources(apollo-runtime-objects PRIVATE
  all_extents.cpp
  byte_ranges.cpp
  density.cpp
  evaluator.cpp
  extent.cpp
  footprint.cpp
  interval.cpp
  layout.cpp
  range_tree.cpp
  rows.cpp)
