target_sources(apollo-runtime-objects PRIVATE
  advisor.cpp
  features.cpp
  folder.cpp
  job.cpp
  packet.cpp
  record_pool.cpp
  recorder.cpp
  records.cpp
  sample_pool.cpp
  selector.cpp
  caliper/attributes.cpp
  caliper/channels.cpp
  caliper/region.cpp)
