find_package(CLI11 2.1 REQUIRED)

add_library(apollo-training STATIC
  terminal/progress.cpp
  terminal/table.cpp
  train/binning.cpp
  train/compiler.cpp
  train/costs.cpp
  train/dataset.cpp
  train/examples.cpp
  train/features.cpp
  train/folds.cpp
  train/general_tree.cpp
  train/kernel_tree.cpp
  train/model_files.cpp
  train/normalisation.cpp
  train/runs.cpp
  train/scores.cpp
  train/screening.cpp
  train/size_tree.cpp
  train/statistics.cpp
  train/train.cpp
  train/training.cpp
  train/trees.cpp
  train/validation.cpp)
target_include_directories(apollo-training PUBLIC .)
target_link_libraries(apollo-training PUBLIC apollo-sample-reader)
set_target_properties(apollo-training PROPERTIES
  UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 12)
target_compile_definitions(apollo-training PRIVATE
  APOLLO_CLANG_NAME="clang++-${APOLLO_LLVM_MAJOR}")

add_executable(apollo-tune main.cpp)
target_link_libraries(apollo-tune PRIVATE apollo-training CLI11::CLI11)
# Parsing options takes longer to optimise than it will ever run.
set_source_files_properties(main.cpp PROPERTIES COMPILE_OPTIONS -O0)
install(TARGETS apollo-tune RUNTIME DESTINATION bin)

add_subdirectory(compare)
add_subdirectory(process)
add_subdirectory(report)
add_subdirectory(search)
