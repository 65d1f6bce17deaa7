# `cpack` makes a Debian package of each install component. Under /usr, Clang
# finds the plugin by its bare name, and the headers and the runtime with no path.

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The Apollo authors")
set(CPACK_STRIP_FILES ON)
set(CPACK_SOURCE_IGNORE_FILES "/\\\\.git/" "^${PROJECT_BINARY_DIR}/")
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
  OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)

set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# The second has the stub of NVIDIA's driver, on which the package must not depend.
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS_PRIVATE_DIRS
  "${PROJECT_BINARY_DIR}/lib" "${PROJECT_BINARY_DIR}/runtime/device/cuda")

# What is run or compiled against, which dpkg-shlibdeps cannot see.
set(depends clang-${APOLLO_LLVM_MAJOR} clang-tools-${APOLLO_LLVM_MAJOR}
  libomp-${APOLLO_LLVM_MAJOR}-dev)
if(APOLLO_LLVM_MAJOR GREATER_EQUAL 22)
  list(APPEND depends liboffload-${APOLLO_LLVM_MAJOR}-dev)
endif()
set(CPACK_DEBIAN_APOLLO_PACKAGE_NAME apollo)
list(JOIN depends ", " CPACK_DEBIAN_APOLLO_PACKAGE_DEPENDS)
set(CPACK_DEBIAN_APOLLO_DESCRIPTION
  "The plugin, the runtime, the headers, apollo-c++, apollo-rewrite and apollo-tune.")

if(TARGET apollo-mpi)
  set(CPACK_DEBIAN_APOLLO_PACKAGE_SUGGESTS apollo-mpi)
  set(CPACK_DEBIAN_APOLLO-MPI_PACKAGE_NAME apollo-mpi)
  set(CPACK_DEBIAN_APOLLO-MPI_PACKAGE_DEPENDS "apollo (= ${PROJECT_VERSION})")
  get_target_property(mpi_libraries MPI::MPI_CXX INTERFACE_LINK_LIBRARIES)
  if(mpi_libraries MATCHES "/lib(mpich)[^/]*$|/(openmpi)/")
    string(APPEND CPACK_DEBIAN_APOLLO-MPI_PACKAGE_DEPENDS
      ", lib${CMAKE_MATCH_1}${CMAKE_MATCH_2}-dev")
  endif()
  set(CPACK_DEBIAN_APOLLO-MPI_DESCRIPTION "The library for self-tuning MPI communication.")
endif()

include(CPack)
