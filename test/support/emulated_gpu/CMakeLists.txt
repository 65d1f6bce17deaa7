# Its folder goes on LD_LIBRARY_PATH. Like a container's, it has no libcuda.so.
add_library(emulated-gpu SHARED
  arithmetic.cpp driver.cpp grid.cpp machine.cpp memory.cpp module.cpp printing.cpp)
target_link_libraries(emulated-gpu PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
target_link_options(emulated-gpu PRIVATE LINKER:--no-undefined LINKER:-z,nodelete)
set_target_properties(emulated-gpu PROPERTIES
  OUTPUT_NAME cuda
  SUFFIX .so.1
  LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/test/emulated_gpu"
  CXX_VISIBILITY_PRESET hidden
  VISIBILITY_INLINES_HIDDEN ON)
