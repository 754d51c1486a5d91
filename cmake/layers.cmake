# Makes `target` fail to build if a file in FOLDERS includes a header from outside ALLOWED.
function(check_includes target)
  cmake_parse_arguments(CHECK "" "MPI" "FOLDERS;ALLOWED" ${ARGN})
  list(TRANSFORM CHECK_FOLDERS REPLACE "(.+)" "${PROJECT_SOURCE_DIR}/src/\\1/*.[ch]")
  file(GLOB files CONFIGURE_DEPENDS ${CHECK_FOLDERS})
  list(JOIN files "," joined_files)
  list(JOIN CHECK_ALLOWED "," allowed)
  set(script ${PROJECT_SOURCE_DIR}/cmake/check_includes.cmake)
  add_custom_command(
    OUTPUT ${target}.checked
    COMMAND ${CMAKE_COMMAND} -DFILES=${joined_files} -DALLOWED=${allowed} -DMPI=${CHECK_MPI} -P ${script}
    COMMAND ${CMAKE_COMMAND} -E touch ${target}.checked
    DEPENDS ${files} ${script}
    COMMENT "Checking what ${target} includes"
    VERBATIM)
  add_custom_target(${target}_includes DEPENDS ${target}.checked)
  add_dependencies(${target} ${target}_includes)
endfunction()

# A library from the sources in FOLDERS, EXCEPT those named. It may include headers of the layers that it USES,
# directly or through them, and mpi.h only if it is marked CALLS_MPI.
function(add_layer name)
  cmake_parse_arguments(LAYER "CALLS_MPI" "" "FOLDERS;EXCEPT;USES" ${ARGN})
  list(TRANSFORM LAYER_FOLDERS REPLACE "(.+)" "${PROJECT_SOURCE_DIR}/src/\\1/*.c" OUTPUT_VARIABLE patterns)
  file(GLOB sources CONFIGURE_DEPENDS ${patterns})
  list(REMOVE_ITEM sources "" ${LAYER_EXCEPT})
  add_library(${name} STATIC ${sources})
  target_link_libraries(${name} PUBLIC ${LAYER_USES})

  set(visible ${LAYER_FOLDERS})
  foreach(used IN LISTS LAYER_USES)
    list(APPEND visible ${visible_from_${used}})
  endforeach()
  list(REMOVE_DUPLICATES visible)
  set(visible_from_${name} ${visible} PARENT_SCOPE)
  check_includes(${name} FOLDERS ${LAYER_FOLDERS} ALLOWED ${visible} MPI ${LAYER_CALLS_MPI})
endfunction()

include_directories(src)
add_layer(base FOLDERS base USES m PkgConfig::JANSSON)
add_layer(mesh FOLDERS mesh USES base)
add_layer(partition FOLDERS partition USES mesh metis)
add_layer(cases FOLDERS cases USES partition)
add_layer(io FOLDERS io io/foam io/gmsh io/yaml USES cases ZLIB::ZLIB PkgConfig::YAML)
add_layer(replay FOLDERS replay USES base)

include(cmake/kernels.cmake)
set(visible_from_kernels solver/kernels ${visible_from_cases})
check_includes(kernels FOLDERS solver/kernels ALLOWED ${visible_from_kernels} MPI OFF)

# Every object of the parsers and the kernels, linked without MPI. Nothing runs it: the link is the check.
file(CONFIGURE OUTPUT link_without_mpi.c CONTENT "int main(void) { return 0; }\n")
add_executable(link_without_mpi ${PROJECT_BINARY_DIR}/link_without_mpi.c)
target_link_libraries(link_without_mpi PRIVATE -Wl,--whole-archive $<TARGET_FILE:io> $<TARGET_FILE:kernels>
                                               -Wl,--no-whole-archive io kernels)

if(NOT HALOFLOW_MPI)
  return()
endif()

add_layer(io_hdf5 CALLS_MPI FOLDERS io/hdf5 USES base parallel_hdf5 ZLIB::ZLIB)
add_layer(comm CALLS_MPI FOLDERS comm USES partition replay MPI::MPI_C OpenMP::OpenMP_C)
add_layer(solver FOLDERS solver solver/linear solver/fv solver/turbulence EXCEPT ${kernel_layout_sources}
          USES cases comm kernels)
add_layer(machine CALLS_MPI FOLDERS machine USES comm PkgConfig::HWLOC)
add_layer(run CALLS_MPI FOLDERS run run/checkpoint run/prepared run/probe run/record
          USES solver machine io io_hdf5)
add_layer(study FOLDERS study study/advice study/compare study/estimate study/launch study/predict
          study/records study/report study/slurm study/sweep USES run)
include(cmake/report.cmake)
add_layer(cli FOLDERS cli EXCEPT ${PROJECT_SOURCE_DIR}/src/cli/main.c USES study)

add_executable(haloflow src/cli/main.c)
target_link_libraries(haloflow PRIVATE cli)

# For bench/simgrid.py.
add_executable(simgrid_trace EXCLUDE_FROM_ALL bench/simgrid_trace.c)
target_link_libraries(simgrid_trace PRIVATE run)

# For bench/scale.py.
add_executable(scale_run EXCLUDE_FROM_ALL bench/scale_run.c bench/scale_cluster.c bench/scale_history.c)
target_link_libraries(scale_run PRIVATE run)
