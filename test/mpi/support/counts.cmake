# Runs `command`. The strict device must count launches, and exactly what the
# program says that it expects, if it does.
execute_process(COMMAND ${command} RESULT_VARIABLE status ERROR_VARIABLE errors)
foreach(source IN ITEMS expected strict-device)
  string(REGEX MATCHALL "${source}: launches=[1-9][0-9]* to=[0-9]+ from=[0-9]+" lines "${errors}")
  list(TRANSFORM lines REPLACE "^${source}: " "")
  list(SORT lines)
  set(${source} "${lines}")
endforeach()
if(NOT status EQUAL 0 OR errors MATCHES "warning:" OR NOT strict-device
   OR (errors MATCHES "expected:" AND NOT expected STREQUAL strict-device))
  message(FATAL_ERROR "status ${status}\n${errors}")
endif()
