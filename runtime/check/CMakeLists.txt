target_sources(apollo-runtime-objects PRIVATE
  device_coverage.cpp resident_check.cpp restart.cpp start.cpp
  results/comparison.cpp
  results/coverage.cpp
  results/data_copy.cpp
  results/elements.cpp
  results/numbers.cpp
  results/perturbation.cpp
  results/private_totals.cpp
  results/replay.cpp
  results/result_check.cpp
  results/touched_data.cpp)

add_library(strict-device SHARED
  ../support/modules.cpp
  strict/allocation.cpp
  strict/arena.cpp
  strict/cross_memory_attach.cpp
  strict/heap_protection.cpp
  strict/ompt_tool.cpp
  strict/violation.cpp)
target_include_directories(strict-device PRIVATE ..)
# It defines malloc, which other models of thread-local storage would call.
target_compile_options(strict-device PRIVATE -ftls-model=initial-exec)
target_link_libraries(strict-device PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
target_link_options(strict-device PRIVATE LINKER:--no-undefined LINKER:-z,now)
set_target_properties(strict-device PROPERTIES
  OUTPUT_NAME apollo-check
  CXX_VISIBILITY_PRESET hidden
  VISIBILITY_INLINES_HIDDEN ON)
install(TARGETS strict-device LIBRARY DESTINATION lib)
add_dependencies(apollo-runtime strict-device)
