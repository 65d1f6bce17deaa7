add_executable(apollo-c++
  apollo-cxx/command.cpp
  apollo-cxx/cuda.cpp
  apollo-cxx/gpus.cpp
  apollo-cxx/linking.cpp
  apollo-cxx/main.cpp
  apollo-cxx/process.cpp
  apollo-cxx/request.cpp)
target_compile_definitions(apollo-c++ PRIVATE
  APOLLO_CLANG="${APOLLO_CLANG}"
  APOLLO_MULTIARCH="${CMAKE_LIBRARY_ARCHITECTURE}"
  APOLLO_HOST_TRIPLE="${LLVM_HOST_TRIPLE}"
  APOLLO_LLVM_BIN_DIR="${LLVM_TOOLS_BINARY_DIR}"
  APOLLO_LLVM_LIB_DIR="${LLVM_LIBRARY_DIR}")
target_link_libraries(apollo-c++ PRIVATE ${CMAKE_DL_LIBS})
add_dependencies(apollo-c++ apollo-plugin apollo-runtime)
install(TARGETS apollo-c++ apollo-rewrite RUNTIME DESTINATION bin)

add_subdirectory(apollo-tune)
