# Apollo as a part of another project, through add_subdirectory or FetchContent.

# The parent's options are for its own code. Clang could not load a plugin with a
# sanitizer in it, and the runtime tests for NaN.
function(apollo_drop_parents_options)
  foreach(property IN ITEMS
      COMPILE_DEFINITIONS COMPILE_OPTIONS INCLUDE_DIRECTORIES LINK_LIBRARIES LINK_OPTIONS)
    set_property(DIRECTORY PROPERTY ${property} "")
  endforeach()
  add_compile_options(-fno-sanitize=all -fno-fast-math -fexceptions -frtti -w)
  add_link_options(-fno-sanitize=all)
endfunction()

# Nobody edits this copy, so each folder is compiled as one file, which takes a
# fraction of the time. utils/lint shows that it can be. No two folders can be
# joined, as the parent's CMAKE_UNITY_BUILD would do.
function(apollo_unify_folders directory)
  get_directory_property(targets DIRECTORY "${directory}" BUILDSYSTEM_TARGETS)
  foreach(target IN LISTS targets)
    set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
    get_property(sources TARGET ${target} PROPERTY SOURCES)
    foreach(source IN LISTS sources)
      cmake_path(ABSOLUTE_PATH source BASE_DIRECTORY "${directory}" NORMALIZE)
      cmake_path(RELATIVE_PATH source BASE_DIRECTORY "${PROJECT_SOURCE_DIR}" OUTPUT_VARIABLE name)
      cmake_path(GET name PARENT_PATH folder)
      string(MAKE_C_IDENTIFIER "${folder}" group)
      set_property(SOURCE "${source}" TARGET_DIRECTORY ${target} PROPERTY UNITY_GROUP ${group})
    endforeach()
  endforeach()
  get_directory_property(subdirectories DIRECTORY "${directory}" SUBDIRECTORIES)
  foreach(subdirectory IN LISTS subdirectories)
    apollo_unify_folders("${subdirectory}")
  endforeach()
endfunction()

function(apollo_finish_subproject)
  apollo_unify_folders("${PROJECT_SOURCE_DIR}/lib")
  apollo_unify_folders("${PROJECT_SOURCE_DIR}/runtime")
  # As when it is installed, the parent's warnings spare Apollo's headers.
  set_target_properties(apollo-runtime PROPERTIES SYSTEM ON)

  # Ninja compiles without waiting for a library, and in a dependency file it
  # knows only a custom command's output by its absolute path.
  set(stamp "${PROJECT_BINARY_DIR}/plugin.stamp")
  add_custom_command(OUTPUT "${stamp}" COMMAND "${CMAKE_COMMAND}" -E touch "${stamp}"
    DEPENDS apollo-plugin VERBATIM)
  add_custom_target(apollo-plugin-stamp DEPENDS "${stamp}")
  set_target_properties(apollo-plugin-stamp PROPERTIES _APOLLO_STAMP "${stamp}")
endfunction()
