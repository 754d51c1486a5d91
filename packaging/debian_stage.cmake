# Run by cpack on the staged files. Debian wants manual pages and the changelog compressed, and modes that do not
# depend on the packager's umask.
cmake_minimum_required(VERSION 3.21)
if(NOT CPACK_GENERATOR STREQUAL "DEB")
  return()
endif()
file(GLOB_RECURSE pages ${CPACK_TEMPORARY_DIRECTORY}/haloflow.1)
file(GLOB_RECURSE changes ${CPACK_TEMPORARY_DIRECTORY}/CHANGELOG.md)
cmake_path(REPLACE_FILENAME changes changelog OUTPUT_VARIABLE changelog)
# A copy, so that the manual can link to it by its own name.
file(COPY_FILE ${changes} ${changelog})
execute_process(COMMAND gzip -9 --no-name ${pages} ${changelog} COMMAND_ERROR_IS_FATAL ANY)
execute_process(COMMAND chmod -R u=rwX,go=rX ${CPACK_TEMPORARY_DIRECTORY} COMMAND_ERROR_IS_FATAL ANY)
