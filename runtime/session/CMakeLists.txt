target_sources(apollo-runtime-objects PRIVATE
  advisor.cpp
  features.cpp
  folder.cpp
  job.cpp
  packet.cpp
  pooling.cpp
  recorder.cpp
  records.cpp
  selector.cpp
  size_searches.cpp
  caliper/attributes.cpp
  caliper/channels.cpp
  caliper/region.cpp)
