# Builds bin/apollo-bench-NAME, which uses the library as an application does.
function(apollo_mpi_bench name)
  add_executable(apollo-bench-${name} ${ARGN})
  target_include_directories(apollo-bench-${name} PRIVATE "${PROJECT_SOURCE_DIR}/test")
  target_link_libraries(apollo-bench-${name} PRIVATE apollo-mpi)
endfunction()
