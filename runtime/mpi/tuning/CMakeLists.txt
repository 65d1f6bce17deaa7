target_sources(apollo-mpi-objects PRIVATE
  drift.cpp
  experience.cpp
  findings.cpp
  operation_planner.cpp
  plan.cpp
  policy.cpp
  preparations.cpp
  region.cpp
  region_planner.cpp
  report.cpp
  roster.cpp
  schedule.cpp
  tuner.cpp)
