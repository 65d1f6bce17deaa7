# Runs `command` in `environment`. Fails on a warning, and if the strict device
# counted fewer launches than `fewest_launches` or more than `most_launches`.

# Tests share their cores, so idle threads must not spin.
execute_process(
  COMMAND "${CMAKE_COMMAND}" -E env KMP_BLOCKTIME=0 ${environment} ${command}
  RESULT_VARIABLE status ERROR_VARIABLE errors)
if(NOT status EQUAL 0 OR errors MATCHES "warning:")
  message(FATAL_ERROR "status ${status}\n${errors}")
endif()
if(fewest_launches STREQUAL "" AND most_launches STREQUAL "")
  return()
endif()

string(REGEX MATCHALL "strict-device: launches=[0-9]+" reports "${errors}")
if(NOT reports)
  message(FATAL_ERROR "the strict device was not loaded\n${errors}")
endif()
set(launches 0)
foreach(report IN LISTS reports)
  string(REGEX MATCH "[0-9]+" count "${report}")
  math(EXPR launches "${launches} + ${count}")
endforeach()
if(launches LESS "${fewest_launches}" OR launches GREATER "${most_launches}")
  message(FATAL_ERROR
    "${launches} device launches, expected ${fewest_launches}..${most_launches}\n${errors}")
endif()
message(STATUS "${launches} device launches")
