add_executable(apollo-c++
  apollo-cxx/command.cpp
  apollo-cxx/gpus.cpp
  apollo-cxx/linking.cpp
  apollo-cxx/main.cpp
  apollo-cxx/process.cpp
  apollo-cxx/request.cpp)
string(REGEX MATCH "^[^-]+" host_processor "${LLVM_HOST_TRIPLE}")
target_compile_definitions(apollo-c++ PRIVATE
  APOLLO_CLANG="${APOLLO_CLANG}"
  APOLLO_MULTIARCH="${CMAKE_LIBRARY_ARCHITECTURE}"
  APOLLO_HOST_PROCESSOR="${host_processor}"
  APOLLO_HOST_TRIPLE="${LLVM_HOST_TRIPLE}"
  APOLLO_LLVM_BIN_DIR="${LLVM_TOOLS_BINARY_DIR}"
  APOLLO_LLVM_LIB_DIR="${LLVM_LIBRARY_DIR}")
# It wraps every compile, so it must start quickly. Hence LLVM's archives, and not
# their targets, which would have it load Z3 and more.
target_include_directories(apollo-c++ SYSTEM PRIVATE ${LLVM_INCLUDE_DIRS})
target_link_libraries(apollo-c++ PRIVATE
  $<TARGET_FILE:LLVMSupport> $<TARGET_FILE:LLVMDemangle> ${CMAKE_DL_LIBS})
target_link_options(apollo-c++ PRIVATE LINKER:--gc-sections)
add_dependencies(apollo-c++ apollo-plugin apollo-runtime)
install(TARGETS apollo-c++ apollo-rewrite RUNTIME DESTINATION bin)

add_subdirectory(apollo-tune)
