find_package(CLI11 REQUIRED)
find_package(nlohmann_json 3.11 REQUIRED)

# compile_stock(LIST OFFLOAD SOURCES file...)
# Like apollo_bench_compile and with its flags, but by Clang without the plugin.
function(compile_stock list offload)
  cmake_parse_arguments(PARSE_ARGV 2 arg "" "" SOURCES)
  set(target_flags_host "-fopenmp-targets=${LLVM_HOST_TRIPLE}")
  set(target_flags_sm_90 --offload-arch=sm_90 -foffload-lto -Wno-unknown-cuda-version)
  set_folders_of(${offload})
  foreach(source IN LISTS arg_SOURCES)
    set(name "objects/test/bench/suite/${source}.o")
    foreach(folder IN LISTS folders)
      set(object "${APOLLO_BENCH_DIR}/${folder}/${name}")
      get_filename_component(parent "${object}" DIRECTORY)
      set(flags ${bench_flags_${folder}} ${target_flags_${folder}})
      list(FILTER flags EXCLUDE REGEX "^--apollo-")
      add_custom_command(OUTPUT "${object}"
        COMMAND "${CMAKE_COMMAND}" -E make_directory "${parent}"
        COMMAND "${APOLLO_CLANG}" -fopenmp ${flags} -std=c++17 -Wall -Wextra
          $<$<BOOL:${APOLLO_WERROR}>:-Werror> -MD -MF "${object}.d"
          -c "${CMAKE_CURRENT_SOURCE_DIR}/${source}" -o "${object}"
        DEPENDS "${source}" DEPFILE "${object}.d"
        COMMENT "Compiling test/bench/suite/${source} for ${folder}" COMMAND_EXPAND_LISTS VERBATIM)
    endforeach()
    list(APPEND ${list} "${APOLLO_BENCH_DIR}/${offload}/${name}")
  endforeach()
  set(${list} "${${list}}" PARENT_SCOPE)
endfunction()

# These objects serve every offload target.
add_library(suite-command-line OBJECT main.cpp)
target_link_libraries(suite-command-line PRIVATE CLI11::CLI11 nlohmann_json::nlohmann_json)
target_compile_options(suite-command-line PRIVATE -O0)
add_library(suite-harness OBJECT
  check.cpp expected.cpp forms.cpp mix.cpp outputs.cpp pool.cpp resident.cpp table.cpp
  traffic.cpp)
set_target_properties(suite-harness PROPERTIES UNITY_BUILD ON)
target_include_directories(suite-harness PRIVATE
  "${PROJECT_SOURCE_DIR}/include" "${PROJECT_SOURCE_DIR}/runtime" "${PROJECT_SOURCE_DIR}/test")
target_compile_options(suite-harness PRIVATE -fopenmp)
set(host_baselines)
compile_stock(host_baselines none SOURCES serial.cpp openmp.cpp)

set(cuda_objects)
if(sm_90 IN_LIST APOLLO_BENCH_OFFLOADS)
  set(in_toolkit PATHS "${APOLLO_BENCH_CUDA}" NO_DEFAULT_PATH NO_CACHE)
  find_program(nvcc nvcc ${in_toolkit} PATH_SUFFIXES bin)
  find_file(nvcc_header fatbinary_section.h ${in_toolkit} PATH_SUFFIXES include)
  find_library(cudart cudart_static ${in_toolkit} PATH_SUFFIXES lib lib64)
  if(nvcc AND nvcc_header AND cudart)
    set(object "${CMAKE_CURRENT_BINARY_DIR}/cuda.o")
    # Older releases of CUDA 12 refuse a host compiler that they do not know.
    add_custom_command(OUTPUT "${object}"
      COMMAND "${nvcc}" -ccbin "${APOLLO_CLANG}" -allow-unsupported-compiler -std=c++17 -O2
        -arch=sm_90 -Xcompiler -fPIC,-Wall,-Wextra
        $<$<BOOL:${APOLLO_WERROR}>:--Werror=all-warnings> -MD -MF "${object}.d"
        -c "${CMAKE_CURRENT_SOURCE_DIR}/cuda.cu" -o "${object}"
      DEPENDS cuda.cu DEPFILE "${object}.d"
      COMMENT "Compiling test/bench/suite/cuda.cu" COMMAND_EXPAND_LISTS VERBATIM)
    set(cuda_objects "${object}" "${cudart}")
  else()
    message(STATUS "apollo-suite will lack the form cuda: ${APOLLO_BENCH_CUDA} "
      "has no nvcc, fatbinary_section.h or libcudart_static.a")
  endif()
endif()

foreach(offload IN LISTS APOLLO_BENCH_OFFLOADS)
  set(objects ${host_baselines} $<TARGET_OBJECTS:suite-command-line>
    $<TARGET_OBJECTS:suite-harness>)
  if(offload STREQUAL none)
    apollo_bench_compile(apollo_loops_none none SOURCES apollo.cpp)
    list(APPEND objects ${apollo_loops_none})
  else()
    apollo_bench_compile(objects ${offload} SOURCES apollo.cpp FLAGS -DSUITE_OFFLOAD)
    compile_stock(objects ${offload} SOURCES target.cpp)
  endif()
  if(offload STREQUAL sm_90)
    list(APPEND objects ${cuda_objects})
  endif()
  apollo_bench_link(apollo-suite ${offload} OBJECTS ${objects} FLAGS -pthread -ldl -lrt
    DEPENDS suite-command-line suite-harness)
endforeach()

file(GENERATE OUTPUT tools.json CONTENT "{\"ptxas\": \"${APOLLO_BENCH_CUDA}/bin/ptxas\",
  \"strict_device\": \"$<TARGET_FILE:strict-device>\",
  \"emulated_gpu\": \"${PROJECT_BINARY_DIR}/test/emulated_gpu\",
  \"clang\": \"${APOLLO_CLANG}\",
  \"llvm_libraries\": \"${LLVM_LIBRARY_DIR}\"}\n")

include(Tests.cmake)
