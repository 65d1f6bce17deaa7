target_sources(apollo-mpi-objects PRIVATE
  entry_points.cpp
  exchanger.cpp
  field.cpp
  implementations.cpp
  packing.cpp
  pattern.cpp
  shape.cpp
  shared_segment.cpp
  staging.cpp
  transport_set.cpp
  window.cpp
  window_probe.cpp)
