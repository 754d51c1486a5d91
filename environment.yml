# All that haloflow needs, without root: see docs/install.md.
name: haloflow
channels:
  - conda-forge
  - nodefaults
dependencies:
  - c-compiler
  - binutils
  - cmake>=3.21
  - make
  - pkg-config
  # For Open MPI, write openmpi in both of these lines.
  - mpich
  - hdf5=*=mpi_mpich_*
  - metis
  - libhwloc
  - libxml2-devel  # hwloc.pc asks for it
  - jansson
  - yaml
  - zlib
  # For the tests.
  - cmocka
  - jsonschema>=4
  - python>=3.9
