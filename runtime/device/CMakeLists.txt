target_sources(apollo-runtime-objects PRIVATE
  device.cpp
  host_memory.cpp
  interconnect.cpp
  mappings.cpp
  missing_kernels.cpp
  rank_device.cpp
  tracking.cpp
  wrappers.cpp
  loader/binary_descriptor.cpp
  loader/device_image.cpp
  loader/libomptarget.cpp
  loader/link_order.cpp
  loader/loaded_objects.cpp
  loader/offload_binary.cpp)
add_subdirectory(cuda)
