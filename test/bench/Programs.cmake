# How the workloads are built and tested. Each offload target has a folder of
# programs, with a file `flags` that says how they were compiled.
#
# The programs of `none` have twins in `none-native`, at -O3 -march=native, which
# only the target bench-native builds.

set(APOLLO_BENCH_DIR "${CMAKE_CURRENT_BINARY_DIR}")
set(APOLLO_BENCH_OFFLOADS none host)
set(bench_flags_none --apollo-offload=none -O2)
set(bench_flags_none-native --apollo-offload=none -O3 -march=native)
set(bench_flags_host --apollo-offload=host -O2)

function(is_cuda_12 result ptxas)
  execute_process(COMMAND "${ptxas}" --version OUTPUT_VARIABLE banner ERROR_QUIET)
  if(NOT banner MATCHES "release 12\\.")
    set(${result} FALSE PARENT_SCOPE)
  endif()
endfunction()

find_program(bench_ptxas ptxas NO_CACHE VALIDATOR is_cuda_12 PATH_SUFFIXES bin
  HINTS ENV APOLLO_CUDA_PATH "${PROJECT_BINARY_DIR}/cuda" ENV CUDA_HOME ENV CUDA_PATH
  PATHS ENV CONDA_PREFIX /usr/local/cuda /usr/local/cuda-12 /opt/cuda)
if(bench_ptxas AND APOLLO_LLVM_MAJOR EQUAL 19)
  file(REAL_PATH "${bench_ptxas}" bench_ptxas)
  get_filename_component(APOLLO_BENCH_CUDA "${bench_ptxas}/../.." ABSOLUTE)
  list(APPEND APOLLO_BENCH_OFFLOADS sm_90)
  set(bench_flags_sm_90 --apollo-offload=sm_90 -O2 "--cuda-path=${APOLLO_BENCH_CUDA}")
  # For `utils/bench ptx` and the emulated GPU. Both leave their files in the caller's build folder.
  set(bench_keep_source_sm_90 --apollo-save-rewritten=.)
  set(bench_keep_ptx_sm_90 -save-temps)
endif()

foreach(folder IN LISTS APOLLO_BENCH_OFFLOADS ITEMS none-native)
  list(JOIN bench_flags_${folder} " " flags)
  string(REGEX REPLACE " --cuda-path=.*" "" flags "${flags}")
  file(CONFIGURE OUTPUT "${folder}/flags" CONTENT "Clang ${LLVM_PACKAGE_VERSION} ${flags}\n")
endforeach()

add_custom_target(benchmarks ALL)
add_custom_target(bench-native)
add_dependencies(benchmarks strict-device)

macro(set_folders_of offload)
  set(folders ${offload})
  if("${offload}" STREQUAL none)
    list(APPEND folders none-native)
  endif()
endmacro()

# apollo_bench_compile(LIST OFFLOAD SOURCES file... [FLAGS flag...])
# Appends the objects to the variable LIST.
function(apollo_bench_compile list offload)
  cmake_parse_arguments(PARSE_ARGV 2 arg "" "" "SOURCES;FLAGS")
  set_folders_of(${offload})
  foreach(source IN LISTS arg_SOURCES)
    get_filename_component(source "${source}" ABSOLUTE)
    file(RELATIVE_PATH name "${PROJECT_SOURCE_DIR}" "${source}")
    foreach(folder IN LISTS folders)
      set(object "${APOLLO_BENCH_DIR}/${folder}/objects/${name}.o")
      get_filename_component(parent "${object}" DIRECTORY)
      add_custom_command(OUTPUT "${object}"
        COMMAND "${CMAKE_COMMAND}" -E make_directory "${parent}"
        COMMAND apollo-c++ ${bench_flags_${folder}} -std=c++17 -Wall -Wextra
          $<$<BOOL:${APOLLO_WERROR}>:-Werror> ${bench_keep_source_${folder}} ${arg_FLAGS}
          -MD -MF "${object}.d" -c "${source}" -o "${object}"
        DEPENDS apollo-c++ apollo-plugin "${source}" DEPFILE "${object}.d"
        COMMENT "Compiling ${name} for ${folder}" COMMAND_EXPAND_LISTS VERBATIM)
    endforeach()
    list(APPEND ${list} "${APOLLO_BENCH_DIR}/${offload}/objects/${name}.o")
  endforeach()
  set(${list} "${${list}}" PARENT_SCOPE)
endfunction()

# apollo_bench_link(NAME OFFLOAD OBJECTS file... [FLAGS flag...] [DEPENDS target...])
# Makes the program OFFLOAD/NAME, and the target NAME-OFFLOAD.
function(apollo_bench_link name offload)
  cmake_parse_arguments(PARSE_ARGV 2 arg "" "" "OBJECTS;FLAGS;DEPENDS")
  set_folders_of(${offload})
  foreach(folder IN LISTS folders)
    set(program "${APOLLO_BENCH_DIR}/${folder}/${name}")
    string(REPLACE "${APOLLO_BENCH_DIR}/${offload}/objects/"
      "${APOLLO_BENCH_DIR}/${folder}/objects/" objects "${arg_OBJECTS}")
    add_custom_command(OUTPUT "${program}"
      COMMAND apollo-c++ ${bench_flags_${folder}} ${bench_keep_ptx_${folder}} ${objects}
        ${arg_FLAGS} -o "${program}"
      DEPENDS apollo-c++ apollo-runtime ${objects} ${arg_DEPENDS}
      COMMENT "Linking ${folder}/${name}" COMMAND_EXPAND_LISTS VERBATIM)
    set(outputs "${program}")
    if(folder STREQUAL sm_90 AND TARGET emulated-gpu)
      set(retarget "${PROJECT_SOURCE_DIR}/test/support/emulated_gpu/retarget.py")
      add_custom_command(OUTPUT "${program}.emulated.so"
        COMMAND Python3::Interpreter "${retarget}" --clang "${APOLLO_CLANG}" "${program}"
        DEPENDS "${program}" "${retarget}" emulated-gpu
        COMMENT "Retargeting ${folder}/${name}" VERBATIM)
      list(APPEND outputs "${program}.emulated.so")
    endif()
    add_custom_target(${name}-${folder} DEPENDS ${outputs})
  endforeach()
  add_dependencies(benchmarks ${name}-${offload})
  if(offload STREQUAL none)
    add_dependencies(bench-native ${name}-none-native)
  endif()
endfunction()

# apollo_bench_test(NAME COMMAND word... [ENVIRONMENT A=b...]
#                   [FEWEST_LAUNCHES n] [MOST_LAUNCHES n])
# The test bench/NAME fails on any warning. Given a bound on the device's
# launches, it runs on the strict device and counts them.
function(apollo_bench_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "FEWEST_LAUNCHES;MOST_LAUNCHES" "COMMAND;ENVIRONMENT")
  if(DEFINED arg_FEWEST_LAUNCHES OR DEFINED arg_MOST_LAUNCHES)
    # libomptarget reaches an OMPT tool only if it can dlopen the bare libomp.so.
    list(APPEND arg_ENVIRONMENT
      "LD_PRELOAD=$<TARGET_FILE:strict-device>" "LD_LIBRARY_PATH=${LLVM_LIBRARY_DIR}")
  endif()
  add_test(NAME "bench/${name}" COMMAND "${CMAKE_COMMAND}"
    "-Denvironment=${arg_ENVIRONMENT}" "-Dcommand=${arg_COMMAND}"
    "-Dfewest_launches=${arg_FEWEST_LAUNCHES}" "-Dmost_launches=${arg_MOST_LAUNCHES}"
    -P "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/strict_run.cmake")
  set_tests_properties("bench/${name}" PROPERTIES LABELS bench TIMEOUT 600)
endfunction()
