cmake_minimum_required(VERSION 3.25)

set(APOLLO_LLVM_MAJOR 19 CACHE STRING "The version of LLVM to build for: 19 or 22")
# The plugin must match the Clang that loads it, and the runtime its libomp.
if(NOT CMAKE_CXX_COMPILER AND NOT DEFINED ENV{CXX})
  set(CMAKE_C_COMPILER clang-${APOLLO_LLVM_MAJOR})
  set(CMAKE_CXX_COMPILER clang++-${APOLLO_LLVM_MAJOR})
endif()
# LLVM's CMake package runs checks in C.
project(Apollo VERSION 0.1.0 LANGUAGES C CXX)

option(APOLLO_BUILD_TESTS "Build the tests and benchmarks" ON)
option(APOLLO_WERROR "Treat warnings as errors" OFF)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib")
add_compile_options(-Wall -Wextra $<$<BOOL:${APOLLO_WERROR}>:-Werror>)

list(APPEND CMAKE_MODULE_PATH "${PROJECT_SOURCE_DIR}/utils/cmake")
include(ApolloToolchain)
find_package(Threads REQUIRED)

# The programs look for the headers beside their own folder.
file(CREATE_LINK "${PROJECT_SOURCE_DIR}/include" "${PROJECT_BINARY_DIR}/include" SYMBOLIC)
install(DIRECTORY include/apollo DESTINATION include)

add_subdirectory(runtime)
add_subdirectory(lib compiler)
add_subdirectory(clang-plugin)
add_subdirectory(utils)
if(APOLLO_BUILD_TESTS)
  enable_testing()
  add_subdirectory(test)
endif()
