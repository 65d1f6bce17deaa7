target_sources(apollo-mpi-objects PRIVATE
  findings.cpp
  operation_history.cpp
  operation_planner.cpp
  plan.cpp
  policy.cpp
  region.cpp
  region_planner.cpp
  report.cpp
  schedule.cpp
  tuner.cpp)
