target_sources(apollo-runtime-objects PRIVATE
  device_memory.cpp driver.cpp gpu.cpp hooks.cpp memory_pool.cpp node.cpp)

# Only gives the shim its dependency on the driver, which need not be here.
file(CONFIGURE OUTPUT empty.cpp CONTENT "")
add_library(cuda-driver-stub SHARED "${CMAKE_CURRENT_BINARY_DIR}/empty.cpp")
set_target_properties(cuda-driver-stub PROPERTIES
  OUTPUT_NAME cuda
  SUFFIX .so.1
  LIBRARY_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")

add_library(cuda-shim MODULE shim.cpp)
target_include_directories(cuda-shim PRIVATE ../..)
target_link_libraries(cuda-shim PRIVATE cuda-driver-stub)
target_link_options(cuda-shim PRIVATE LINKER:--no-as-needed LINKER:-soname,libcuda.so)
# With "lib" in front, ldconfig would make it the whole system's libcuda.so.
set_target_properties(cuda-shim PROPERTIES
  PREFIX ""
  OUTPUT_NAME apollo-cuda-shim
  SKIP_BUILD_RPATH ON
  INSTALL_RPATH "")
target_compile_definitions(apollo-runtime-objects PRIVATE
  APOLLO_CUDA_SHIM="apollo-cuda-shim.so")
install(TARGETS cuda-shim LIBRARY DESTINATION lib)
add_dependencies(apollo-runtime cuda-shim)
