# Read by cpack. dpkg-shlibdeps finds the libraries' packages. It cannot see the launcher that a sweep starts,
# and it passes over a library that no package provides.
if(NOT CPACK_GENERATOR STREQUAL "DEB" OR CPACK_DEBIAN_PACKAGE_DEPENDS)
  return()
endif()

file(REAL_PATH "${CPACK_HALOFLOW_MPIEXEC}" launcher)
execute_process(COMMAND dpkg-query --search ${launcher} OUTPUT_VARIABLE owner ERROR_QUIET)
set(unpackaged ${CPACK_HALOFLOW_SITE_FOLDERS})
if(owner MATCHES "^([a-z0-9.+-]+):")
  set(CPACK_DEBIAN_PACKAGE_DEPENDS ${CMAKE_MATCH_1})
else()
  list(APPEND unpackaged ${CPACK_HALOFLOW_MPIEXEC})
endif()
if(unpackaged)
  list(JOIN unpackaged ", " unpackaged)
  message(FATAL_ERROR "This build needs what is not from Debian's packages: ${unpackaged}. Use cmake --install, or "
                      "name the packages that bring it with cpack -D CPACK_DEBIAN_PACKAGE_DEPENDS=...")
endif()
