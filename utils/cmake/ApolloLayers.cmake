# apollo_layers(TARGET FOLDER...): building the target fails if a source file
# under the current folder includes from a FOLDER that comes after its own, or
# lies in one that is not listed.
if(NOT CMAKE_SCRIPT_MODE_FILE)
  function(apollo_layers target)
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp *.hpp *.h)
    set(script "${CMAKE_CURRENT_FUNCTION_LIST_FILE}")
    add_custom_command(OUTPUT layers.stamp
      COMMAND "${CMAKE_COMMAND}" "-Droot=${CMAKE_CURRENT_SOURCE_DIR}" "-Dlayers=${ARGN}"
        -P "${script}"
      COMMAND "${CMAKE_COMMAND}" -E touch layers.stamp
      DEPENDS ${sources} "${script}" COMMENT "Checking the layers of ${target}" VERBATIM)
    add_custom_target(${target}-layers DEPENDS layers.stamp)
    add_dependencies(${target} ${target}-layers)
  endfunction()
  return()
endif()

cmake_minimum_required(VERSION 3.25)
file(GLOB_RECURSE sources RELATIVE "${root}" "${root}/*.cpp" "${root}/*.hpp" "${root}/*.h")
foreach(source IN LISTS sources)
  cmake_path(GET source PARENT_PATH folder)
  list(FIND layers "${folder}" own)
  if(own EQUAL -1)
    message(SEND_ERROR "${source}: add '${folder}' to the layers in ${root}/CMakeLists.txt")
    continue()
  endif()
  file(STRINGS "${root}/${source}" includes REGEX "^#include \".*/")
  list(TRANSFORM includes REPLACE "^#include \"([^\"]*)/[^/\"]*\".*" "\\1")
  foreach(included IN LISTS includes)
    list(FIND layers "${included}" other)
    if(other GREATER own OR included MATCHES "^\\.")
      message(SEND_ERROR "${source} includes from '${included}', which is not a lower layer")
    endif()
  endforeach()
endforeach()
