# Runs `bench` briefly on the strict device, and counts its launches there.

# libomptarget reaches an OMPT tool only if it can dlopen the bare libomp.so.
execute_process(
  COMMAND "${CMAKE_COMMAND}" -E env "LD_PRELOAD=${strict_device}" "LD_LIBRARY_PATH=${libdir}"
    "APOLLO_VARIANT=${variant}" "${bench}" --quick "--benchmark_filter=${filter}"
  RESULT_VARIABLE status ERROR_VARIABLE errors)
if(NOT status EQUAL 0 OR errors MATCHES "warning:")
  message(FATAL_ERROR "status ${status}\n${errors}")
endif()

set(launches 0)
string(REGEX MATCHALL "strict-device: launches=[0-9]+" reports "${errors}")
foreach(report IN LISTS reports)
  string(REGEX MATCH "[0-9]+" count "${report}")
  math(EXPR launches "${launches} + ${count}")
endforeach()
if(launches LESS fewest_launches)
  message(FATAL_ERROR "${launches} device launches, expected ${fewest_launches}\n${errors}")
endif()
