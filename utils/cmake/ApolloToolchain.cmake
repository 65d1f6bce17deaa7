# Finds LLVM, and the Clang and libomp that belong to it.

if(NOT APOLLO_LLVM_MAJOR MATCHES "^(19|22)$")
  message(FATAL_ERROR "APOLLO_LLVM_MAJOR is '${APOLLO_LLVM_MAJOR}', but must be 19 or 22.")
endif()
# The compiler and all that is found below stay in the cache.
if(APOLLO_CONFIGURED_LLVM AND NOT APOLLO_CONFIGURED_LLVM EQUAL APOLLO_LLVM_MAJOR)
  message(FATAL_ERROR "This folder builds for LLVM ${APOLLO_CONFIGURED_LLVM}. "
    "Use a new one for LLVM ${APOLLO_LLVM_MAJOR}.")
endif()

if(NOT LLVM_DIR)
  find_program(APOLLO_LLVM_CONFIG NAMES llvm-config-${APOLLO_LLVM_MAJOR} llvm-config REQUIRED)
  execute_process(COMMAND "${APOLLO_LLVM_CONFIG}" --cmakedir
    OUTPUT_VARIABLE llvm_hint OUTPUT_STRIP_TRAILING_WHITESPACE)
endif()
find_package(LLVM REQUIRED CONFIG HINTS "${llvm_hint}")
if(NOT LLVM_VERSION_MAJOR EQUAL APOLLO_LLVM_MAJOR)
  message(FATAL_ERROR "Apollo needs LLVM ${APOLLO_LLVM_MAJOR}, but found "
    "${LLVM_PACKAGE_VERSION}. Set LLVM_DIR, or run utils/quickstart.")
endif()
set(APOLLO_CONFIGURED_LLVM ${APOLLO_LLVM_MAJOR} CACHE INTERNAL "")

find_program(APOLLO_CLANG clang++ PATHS "${LLVM_TOOLS_BINARY_DIR}" NO_DEFAULT_PATH REQUIRED)
find_library(APOLLO_LIBCLANG_CPP clang-cpp PATHS "${LLVM_LIBRARY_DIR}" NO_DEFAULT_PATH REQUIRED)
find_library(APOLLO_LIBOMP omp PATHS "${LLVM_LIBRARY_DIR}" NO_DEFAULT_PATH REQUIRED)
