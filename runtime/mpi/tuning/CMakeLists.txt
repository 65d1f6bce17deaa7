target_sources(apollo-mpi-objects PRIVATE
  findings.cpp
  operation_history.cpp
  operation_planner.cpp
  plan.cpp
  policy.cpp
  preparations.cpp
  region.cpp
  region_members.cpp
  region_planner.cpp
  report.cpp
  schedule.cpp
  tuner.cpp)
