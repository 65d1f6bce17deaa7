target_sources(apollo-runtime-objects PRIVATE
  advisor.cpp
  features.cpp
  folder.cpp
  history_packet.cpp
  job.cpp
  record_pool.cpp
  recorder.cpp
  records.cpp
  sample_pool.cpp
  selector.cpp
  caliper/attributes.cpp
  caliper/channels.cpp
  caliper/region.cpp)
