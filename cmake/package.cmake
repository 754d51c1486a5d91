# `cpack` in the build folder makes a Debian package of what cmake/install.cmake installs.
set(CPACK_GENERATOR DEB)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The haloflow developers")
set(CPACK_PACKAGE_VENDOR ${CPACK_PACKAGE_CONTACT})
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "strong-scaling studies of CFD cases")
set(CPACK_PACKAGE_DESCRIPTION
    "haloflow solves an OpenFOAM case with its own parallel finite-volume solver
and accounts for every rank's time. From that it says how many nodes to use,
why one machine is slower than another, and what another network would do.

This build uses ${mpi_family}.")

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# For a launcher to reach other hosts.
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "openssh-client | ssh-client")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "bash-completion, slurm-client")
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)

set(CPACK_HALOFLOW_MPIEXEC ${MPIEXEC_EXECUTABLE})
set(CPACK_HALOFLOW_SITE_FOLDERS ${site_folders})
set(CPACK_PROJECT_CONFIG_FILE ${PROJECT_SOURCE_DIR}/packaging/debian_depends.cmake)
set(CPACK_PRE_BUILD_SCRIPTS ${PROJECT_SOURCE_DIR}/packaging/debian_stage.cmake)
include(CPack)
