# apollo_enable(<target> [OFFLOAD <offload-target>] [OPTIONS <plugin-option>...])
#
# Compiles the target's C++ sources with the plugin, and links the runtime.
# docs/guides/installing.md is the manual. This file is installed, and also
# serves add_subdirectory. What it knows of Apollo are properties of
# Apollo::runtime.

include_guard(GLOBAL)
include("${CMAKE_CURRENT_LIST_DIR}/ApolloOffload.cmake")

function(_apollo_check_target target)
  if(NOT TARGET "${target}")
    message(FATAL_ERROR "apollo_enable: there is no target '${target}'.")
  endif()
  get_target_property(type ${target} TYPE)
  get_target_property(is_imported ${target} IMPORTED)
  get_target_property(is_alias ${target} ALIASED_TARGET)
  if(is_imported OR is_alias OR type MATCHES "^(INTERFACE_LIBRARY|UTILITY)$")
    message(FATAL_ERROR "apollo_enable: '${target}' compiles no sources. "
      "Name the programs and libraries whose sources have or include the loops.")
  endif()
  get_target_property(is_enabled ${target} _APOLLO_ENABLED)
  if(is_enabled)
    message(FATAL_ERROR "apollo_enable was already called for '${target}'.")
  endif()
  set_property(TARGET ${target} PROPERTY _APOLLO_ENABLED TRUE)
endfunction()

function(_apollo_check_compiler)
  get_target_property(series Apollo::runtime _APOLLO_CLANG_SERIES)
  string(REGEX MATCH "^[0-9]+\\.[0-9]+" given "${CMAKE_CXX_COMPILER_VERSION}")
  if(NOT CMAKE_CXX_COMPILER_LOADED)
    message(FATAL_ERROR "apollo_enable needs the language CXX to be enabled.")
  elseif(NOT CMAKE_CXX_COMPILER_ID STREQUAL "Clang" OR NOT given STREQUAL series)
    message(FATAL_ERROR "apollo_enable needs Clang ${series}, but the C++ compiler is "
      "${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION} (${CMAKE_CXX_COMPILER}). "
      "Configure a new build folder with -DCMAKE_CXX_COMPILER=${llvm_bin}/clang++")
  endif()
endfunction()

# The compiler's name does not tell: apollo-c++ may stand behind mpicxx or ccache.
function(_apollo_compiler_is_driver result)
  get_property(is_known GLOBAL PROPERTY _APOLLO_IS_DRIVER SET)
  if(NOT is_known)
    separate_arguments(arguments UNIX_COMMAND "${CMAKE_CXX_COMPILER_ARG1}")
    execute_process(COMMAND "${CMAKE_CXX_COMPILER}" ${arguments}
      --apollo-offload=none "-###" -c -x c++ /dev/null
      OUTPUT_QUIET ERROR_VARIABLE jobs RESULT_VARIABLE failed)
    set_property(GLOBAL PROPERTY _APOLLO_IS_DRIVER FALSE)
    if(NOT failed AND jobs MATCHES "\"-load\" \"([^\"]*)/lib/apollo\"")
      file(REAL_PATH "${CMAKE_MATCH_1}" drivers_prefix)
      file(REAL_PATH "${prefix}" prefix)
      if(NOT drivers_prefix STREQUAL prefix)
        message(FATAL_ERROR "apollo_enable: the compiler is the apollo-c++ of ${drivers_prefix}, "
          "but this project uses the Apollo in ${prefix}. Use one of them, or plain Clang.")
      endif()
      set_property(GLOBAL PROPERTY _APOLLO_IS_DRIVER TRUE)
    endif()
  endif()
  get_property(is_driver GLOBAL PROPERTY _APOLLO_IS_DRIVER)
  set(${result} ${is_driver} PARENT_SCOPE)
endfunction()

# As one group, so that CMake neither drops repeats nor reads a pattern's signs.
function(_apollo_add_plugin_options target options)
  set(group "")
  foreach(option IN LISTS options)
    if(option MATCHES "^-")
      message(FATAL_ERROR
        "apollo_enable: write OPTIONS with no prefix, as in remarks=all, not '${option}'.")
    endif()
    string(REGEX REPLACE "[\\\"]" "\\\\\\0" option "${option}")
    string(REPLACE ">" "$<ANGLE-R>" option "${option}")
    string(APPEND group " \"-fplugin-arg-apollo-${option}\"")
  endforeach()
  if(group)
    target_compile_options(${target} PRIVATE "$<$<COMPILE_LANGUAGE:CXX>:SHELL:${group}>")
  endif()
endfunction()

# The plugin names itself in each object's dependency file. Unlike OBJECT_DEPENDS,
# that reaches sources that are added later or in other folders.
function(_apollo_plugin_flags target result)
  _apollo_plugin_file(plugin)
  set(flags "-fplugin=${plugin}" -fopenmp)
  if(TARGET apollo-plugin-stamp)
    add_dependencies(${target} apollo-plugin-stamp)
    get_target_property(stamp apollo-plugin-stamp _APOLLO_STAMP)
    list(APPEND flags "SHELL:-Xclang \"-fdepfile-entry=${stamp}\"")
  endif()
  set(${result} "${flags}" PARENT_SCOPE)
endfunction()

# By properties, because target_link_libraries would force its keyword or its
# plain form on the caller. Flags go with the libraries because link options
# reach the users of a static library only under a newer policy.
function(_apollo_link target own_flags users_flags)
  set_property(TARGET ${target} APPEND PROPERTY LINK_LIBRARIES ${own_flags} Apollo::runtime)
  get_target_property(type ${target} TYPE)
  if(type MATCHES "^(STATIC|OBJECT)_LIBRARY$")
    set_property(TARGET ${target} APPEND PROPERTY INTERFACE_LINK_LIBRARIES
      ${users_flags} "$<LINK_ONLY:Apollo::runtime>")
  endif()
endfunction()

function(apollo_enable target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" OFFLOAD OPTIONS)
  if(DEFINED arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "apollo_enable: unexpected '${arg_UNPARSED_ARGUMENTS}'. The form is "
      "apollo_enable(<target> [OFFLOAD <offload-target>] [OPTIONS <plugin-option>...]).")
  endif()
  set(offload "${arg_OFFLOAD}")
  if(offload STREQUAL "")
    set(offload "${APOLLO_OFFLOAD}")
  endif()
  if(NOT offload MATCHES "^(none|host|native|(sm_|gfx)[0-9][0-9a-f]+)?$")
    message(FATAL_ERROR "apollo_enable: unknown offload target '${offload}': "
      "expected none, host, native, sm_NN or gfxNNN.")
  endif()
  get_target_property(prefix Apollo::runtime _APOLLO_PREFIX)
  get_target_property(llvm_bin Apollo::runtime _APOLLO_LLVM_BIN_DIR)
  get_target_property(llvm_lib Apollo::runtime _APOLLO_LLVM_LIB_DIR)
  get_target_property(host_triple Apollo::runtime _APOLLO_HOST_TRIPLE)
  _apollo_check_target("${target}")
  _apollo_check_compiler()
  _apollo_compiler_is_driver(is_driver)

  if(is_driver)
    _apollo_driver_flags("${offload}" compile link users_link)
  else()
    _apollo_plugin_flags(${target} plugin)
    _apollo_clang_flags(${target} "${offload}" compile link users_link)
    list(PREPEND compile ${plugin})
  endif()
  foreach(flag IN LISTS compile)
    target_compile_options(${target} PRIVATE "$<$<COMPILE_LANGUAGE:CXX>:${flag}>")
  endforeach()
  _apollo_add_plugin_options(${target} "${arg_OPTIONS}")
  _apollo_link(${target} "${link}" "${users_link}")
endfunction()
