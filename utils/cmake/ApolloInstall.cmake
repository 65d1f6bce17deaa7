# What other projects see: the targets Apollo::*, apollo_enable and pkg-config.
# The component apollo-mpi is all that needs MPI.

include(CMakePackageConfigHelpers)
include(ApolloEnable)
set(package_folder lib/cmake/Apollo)

add_library(Apollo::runtime ALIAS apollo-runtime)
target_compile_features(apollo-runtime INTERFACE cxx_std_17)
set_target_properties(apollo-runtime PROPERTIES
  EXPORT_NAME runtime
  EXPORT_PROPERTIES
    "_APOLLO_CLANG_SERIES;_APOLLO_HOST_TRIPLE;_APOLLO_LLVM_BIN_DIR;_APOLLO_LLVM_LIB_DIR"
  _APOLLO_CLANG_SERIES "${LLVM_VERSION_MAJOR}.${LLVM_VERSION_MINOR}"
  _APOLLO_HOST_TRIPLE "${LLVM_HOST_TRIPLE}"
  _APOLLO_LLVM_BIN_DIR "${LLVM_TOOLS_BINARY_DIR}"
  _APOLLO_LLVM_LIB_DIR "${LLVM_LIBRARY_DIR}"
  _APOLLO_PREFIX "${PROJECT_BINARY_DIR}")

install(TARGETS apollo-runtime EXPORT ApolloTargets
  LIBRARY DESTINATION lib INCLUDES DESTINATION include)
install(EXPORT ApolloTargets NAMESPACE Apollo:: DESTINATION ${package_folder})
install(DIRECTORY include/apollo DESTINATION include PATTERN mpi EXCLUDE)
install(FILES LICENSE DESTINATION share/doc/apollo RENAME copyright)

write_basic_package_version_file(package/ApolloConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(FILES
  "${PROJECT_BINARY_DIR}/package/ApolloConfigVersion.cmake"
  utils/cmake/ApolloConfig.cmake
  utils/cmake/ApolloEnable.cmake
  utils/cmake/ApolloOffload.cmake
  DESTINATION ${package_folder})
configure_file(utils/apollo-gpu-flags.in lib/apollo-gpu-flags @ONLY)
install(PROGRAMS "${PROJECT_BINARY_DIR}/lib/apollo-gpu-flags" DESTINATION lib)
configure_file(utils/cmake/apollo.pc.in package/apollo.pc @ONLY)
install(FILES "${PROJECT_BINARY_DIR}/package/apollo.pc" DESTINATION lib/pkgconfig)

if(TARGET apollo-mpi)
  add_library(Apollo::mpi ALIAS apollo-mpi)
  set_target_properties(apollo-mpi PROPERTIES EXPORT_NAME mpi)
  configure_file(utils/cmake/apollo-mpi.pc.in package/apollo-mpi.pc @ONLY)
  block()
    set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME apollo-mpi)
    install(TARGETS apollo-mpi EXPORT ApolloMpiTargets LIBRARY DESTINATION lib)
    install(EXPORT ApolloMpiTargets NAMESPACE Apollo:: DESTINATION ${package_folder})
    install(DIRECTORY include/apollo/mpi DESTINATION include/apollo)
    install(FILES "${PROJECT_BINARY_DIR}/package/apollo-mpi.pc" DESTINATION lib/pkgconfig)
    install(FILES LICENSE DESTINATION share/doc/apollo-mpi RENAME copyright)
  endblock()
endif()
