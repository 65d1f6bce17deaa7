include(Programs.cmake)
find_package(benchmark REQUIRED)

add_library(bench-harness OBJECT main.cpp)
target_link_libraries(bench-harness PRIVATE benchmark::benchmark)
get_target_property(benchmark_includes benchmark::benchmark INTERFACE_INCLUDE_DIRECTORIES)
list(TRANSFORM benchmark_includes PREPEND -idirafter)

foreach(offload IN LISTS APOLLO_BENCH_OFFLOADS)
  set(launch)
  apollo_bench_compile(launch ${offload} SOURCES launch.cpp FLAGS ${benchmark_includes})
  apollo_bench_link(apollo-bench ${offload}
    OBJECTS ${launch} $<TARGET_OBJECTS:bench-harness> $<TARGET_FILE:benchmark::benchmark>
    FLAGS -pthread -Wl,-rpath,$<TARGET_FILE_DIR:benchmark::benchmark> DEPENDS bench-harness)

  set(example)
  # Without a target, the example's gpu_parallel_exec loop rightly warns.
  apollo_bench_compile(example ${offload} SOURCES "${PROJECT_SOURCE_DIR}/docs/examples/patches.cpp"
    FLAGS $<$<STREQUAL:${offload},none>:-w>)
  apollo_bench_link(patches ${offload} OBJECTS ${example})
endforeach()

# Shows that the kernel whose launch is timed does have an offload variant.
apollo_bench_test(launch-offload COMMAND "${APOLLO_BENCH_DIR}/host/apollo-bench" --quick
  ENVIRONMENT APOLLO_VARIANT=offload FEWEST_LAUNCHES 800)

function(has_matplotlib result python)
  execute_process(COMMAND "${python}" -c "import matplotlib" RESULT_VARIABLE failed ERROR_QUIET)
  if(failed)
    set(${result} FALSE PARENT_SCOPE)
  endif()
endfunction()

# The test of the plots skips itself in a Python without matplotlib.
find_program(APOLLO_PLOTTING_PYTHON python3 VALIDATOR has_matplotlib)
set(python "$<IF:$<BOOL:${APOLLO_PLOTTING_PYTHON}>,${APOLLO_PLOTTING_PYTHON},${Python3_EXECUTABLE}>")
add_test(NAME unit/measure COMMAND "${python}" -B -m unittest discover --buffer
  -s "${PROJECT_SOURCE_DIR}/test/unit/bench" -p *_test.py)
set_tests_properties(unit/measure PROPERTIES
  ENVIRONMENT "PYTHONPATH=${CMAKE_CURRENT_SOURCE_DIR}" LABELS unit TIMEOUT 120)

foreach(command IN ITEMS all tuner)
  apollo_bench_test(measure-${command}
    COMMAND "${Python3_EXECUTABLE}" -B "${PROJECT_SOURCE_DIR}/utils/bench" ${command} --quick
      --programs none --build "${PROJECT_BINARY_DIR}")
endforeach()
apollo_bench_test(measure-compile
  COMMAND "${Python3_EXECUTABLE}" -B "${PROJECT_SOURCE_DIR}/utils/bench" compile --quick
    --build "${PROJECT_BINARY_DIR}")
apollo_bench_test(measure-pack COMMAND "${Python3_EXECUTABLE}"
  "${CMAKE_CURRENT_SOURCE_DIR}/pack_test.py" "${PROJECT_BINARY_DIR}")

add_subdirectory(amr)
add_subdirectory(suite)
if(TARGET apollo-mpi)
  add_subdirectory(mpi)
endif()
