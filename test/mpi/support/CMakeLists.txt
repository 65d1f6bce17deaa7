add_library(mpi-test-main OBJECT main.cpp traffic.cpp)
target_include_directories(mpi-test-main
  PUBLIC "${PROJECT_SOURCE_DIR}/include" "${PROJECT_SOURCE_DIR}/test")
target_link_libraries(mpi-test-main PUBLIC GTest::gtest MPI::MPI_CXX)
# These take longer to optimise than to run.
target_compile_options(mpi-test-main PUBLIC -O0)
