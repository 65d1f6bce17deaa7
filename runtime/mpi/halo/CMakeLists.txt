target_sources(apollo-mpi-objects PRIVATE
  disposal.cpp
  entry_points.cpp
  exchanger.cpp
  field.cpp
  implementations.cpp
  neighbourhood.cpp
  one_sided.cpp
  packing.cpp
  pattern.cpp
  persistent.cpp
  recipes.cpp
  shape.cpp
  shared_memory.cpp
  stand_in.cpp
  two_sided.cpp
  window.cpp)
