# Builds none/apollo-bench and host/apollo-bench, named for their offload target.
find_package(benchmark REQUIRED)

add_library(bench-harness OBJECT example.cpp main.cpp)
target_link_libraries(bench-harness PRIVATE benchmark::benchmark)
add_library(bench-oracle OBJECT oracle.cpp)
target_include_directories(bench-oracle PRIVATE "${PROJECT_SOURCE_DIR}/include")

file(GLOB_RECURSE headers CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/include/*.hpp" *.hpp)
get_target_property(benchmark_includes benchmark::benchmark INTERFACE_INCLUDE_DIRECTORIES)
list(TRANSFORM benchmark_includes PREPEND -idirafter)

function(run_apollo_cxx offload output)
  cmake_parse_arguments(PARSE_ARGV 2 arg "" "" "INPUTS;FLAGS;DEPENDS")
  add_custom_command(OUTPUT "${offload}/${output}"
    COMMAND apollo-c++ "--apollo-offload=${offload}" -std=c++17 -O2 -Wall -Wextra
      $<$<BOOL:${APOLLO_WERROR}>:-Werror> ${arg_INPUTS} ${arg_FLAGS} -o "${offload}/${output}"
    DEPENDS apollo-c++ apollo-plugin ${arg_INPUTS} ${arg_DEPENDS}
    COMMAND_EXPAND_LISTS VERBATIM)
endfunction()

set(programs)
foreach(offload IN ITEMS none host)
  set(folder "${CMAKE_CURRENT_BINARY_DIR}/${offload}")
  file(MAKE_DIRECTORY "${folder}")
  run_apollo_cxx(${offload} launch.o
    INPUTS "${CMAKE_CURRENT_SOURCE_DIR}/launch.cpp"
    FLAGS -c ${benchmark_includes} DEPENDS ${headers})
  # Without a target, the example's gpu_parallel_exec loop rightly warns.
  run_apollo_cxx(${offload} patches.o
    INPUTS "${PROJECT_SOURCE_DIR}/docs/examples/patches.cpp"
    FLAGS -c $<$<STREQUAL:${offload},none>:-w> DEPENDS ${headers})

  run_apollo_cxx(${offload} apollo-bench
    INPUTS "${folder}/launch.o" $<TARGET_OBJECTS:bench-harness>
      $<TARGET_FILE:benchmark::benchmark>
    FLAGS -pthread -Wl,-rpath,$<TARGET_FILE_DIR:benchmark::benchmark>
    DEPENDS bench-harness apollo-runtime)
  run_apollo_cxx(${offload} patches INPUTS "${folder}/patches.o" DEPENDS apollo-runtime)
  run_apollo_cxx(${offload} patches-oracle
    INPUTS "${folder}/patches.o" $<TARGET_OBJECTS:bench-oracle>
    DEPENDS bench-oracle apollo-runtime)
  list(APPEND programs "${folder}/apollo-bench" "${folder}/patches" "${folder}/patches-oracle")
endforeach()
add_custom_target(benchmarks ALL DEPENDS ${programs})
add_dependencies(benchmarks strict-device)

function(add_strict_run name filter variant fewest_launches)
  add_test(NAME "bench/${name}" COMMAND "${CMAKE_COMMAND}"
    "-Dbench=${CMAKE_CURRENT_BINARY_DIR}/host/apollo-bench"
    "-Dstrict_device=$<TARGET_FILE:strict-device>" "-Dlibdir=${LLVM_LIBRARY_DIR}"
    "-Dfilter=${filter}" "-Dvariant=${variant}" "-Dfewest_launches=${fewest_launches}"
    -P "${CMAKE_CURRENT_SOURCE_DIR}/strict_run.cmake")
endfunction()

add_test(NAME bench/none COMMAND "${CMAKE_CURRENT_BINARY_DIR}/none/apollo-bench" --quick)
# Twelve runs of the example each initialise 255 patches on the device.
add_strict_run(host . "" 3060)
# Shows that the kernel whose launch is timed does have an offload variant.
add_strict_run(host-forced launch offload 800)
set_tests_properties(bench/none bench/host bench/host-forced PROPERTIES LABELS bench TIMEOUT 600)
