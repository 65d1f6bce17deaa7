target_sources(apollo-runtime-objects PRIVATE
  census.cpp
  hints.cpp
  launch_series.cpp
  profile_text.cpp
  thread_profile.cpp)
