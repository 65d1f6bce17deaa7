# The plugin proper. Clang supplies the symbols.
add_library(apollo-clang MODULE DeviceObjects.cpp Job.cpp Plugin.cpp PluginFile.cpp)
target_link_libraries(apollo-clang PRIVATE apollo-compiler)

# -fplugin=apollo opens a file of exactly that name, which loads the other. Build systems and
# compiler caches watch only that file, so it holds a hash of the other, and of the headers that
# generated code may include.
file(GLOB_RECURSE headers CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/include/apollo/*")
list(FILTER headers EXCLUDE REGEX "/include/apollo/mpi/")
add_custom_command(OUTPUT PluginHash.cpp
  COMMAND "${CMAKE_COMMAND}" "-DINPUTS=$<TARGET_FILE:apollo-clang>;${headers}" -DOUTPUT=PluginHash.cpp
    -P "${CMAKE_CURRENT_SOURCE_DIR}/WriteHash.cmake"
  DEPENDS apollo-clang ${headers} WriteHash.cmake VERBATIM)
add_library(apollo-plugin MODULE Loader.cpp PluginHash.cpp)
target_compile_definitions(apollo-plugin PRIVATE
  APOLLO_CLANG="${APOLLO_CLANG}"
  APOLLO_CLANG_SERIES="${LLVM_VERSION_MAJOR}.${LLVM_VERSION_MINOR}"
  APOLLO_PLUGIN_FILE="$<TARGET_FILE_NAME:apollo-clang>")
target_link_libraries(apollo-plugin PRIVATE ${CMAKE_DL_LIBS})
set_target_properties(apollo-plugin PROPERTIES PREFIX "" SUFFIX "" OUTPUT_NAME apollo)

execute_process(COMMAND "${APOLLO_CLANG}" -print-resource-dir
  OUTPUT_VARIABLE resource_dir OUTPUT_STRIP_TRAILING_WHITESPACE)
add_executable(apollo-rewrite Rewrite.cpp)
target_compile_definitions(apollo-rewrite PRIVATE APOLLO_RESOURCE_DIR="${resource_dir}")
target_link_libraries(apollo-rewrite PRIVATE apollo-compiler "${APOLLO_LIBCLANG_CPP}" LLVM)
set_target_properties(apollo-rewrite PROPERTIES INSTALL_RPATH "${LLVM_LIBRARY_DIR}")

install(TARGETS apollo-plugin apollo-clang LIBRARY DESTINATION lib)

configure_file(apollo-device-ld "${PROJECT_BINARY_DIR}/lib/apollo-device-ld" COPYONLY)
install(PROGRAMS apollo-device-ld DESTINATION lib)
