target_sources(apollo-mpi-objects PRIVATE
  drift.cpp
  experience.cpp
  findings.cpp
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
