# -fplugin=apollo opens a file of exactly that name. Clang supplies the symbols.
add_library(apollo-plugin MODULE Plugin.cpp)
target_link_libraries(apollo-plugin PRIVATE apollo-frontend)
set_target_properties(apollo-plugin PROPERTIES PREFIX "" SUFFIX "" OUTPUT_NAME apollo)

execute_process(COMMAND "${APOLLO_CLANG}" -print-resource-dir
  OUTPUT_VARIABLE resource_dir OUTPUT_STRIP_TRAILING_WHITESPACE)
add_executable(apollo-rewrite Rewrite.cpp)
target_compile_definitions(apollo-rewrite PRIVATE APOLLO_RESOURCE_DIR="${resource_dir}")
target_link_libraries(apollo-rewrite PRIVATE apollo-frontend "${APOLLO_LIBCLANG_CPP}" LLVM)
set_target_properties(apollo-rewrite PROPERTIES INSTALL_RPATH "${LLVM_LIBRARY_DIR}")

install(TARGETS apollo-plugin apollo-rewrite LIBRARY DESTINATION lib RUNTIME DESTINATION bin)
