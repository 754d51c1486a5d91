include(GNUInstallDirs)
set(data_folder ${CMAKE_INSTALL_DATADIR}/haloflow)

# The folders outside the system's in which the program's libraries were found. CMake's own run path would leave
# out those that the compiler searches unasked, as it does a module's LIBRARY_PATH and a conda environment.
function(find_site_folders result)
  get_cmake_property(names CACHE_VARIABLES)
  list(FILTER names EXCLUDE REGEX "^CMAKE_")
  foreach(name IN LISTS names)
    if("${${name}}" MATCHES "^(/[^;]*)/lib(hdf5[^/]*|hwloc|jansson|metis|mpi[^/]*|g?omp|yaml|z)\\.so$")
      cmake_path(SET folder NORMALIZE "${CMAKE_MATCH_1}")
      if(NOT folder MATCHES "^(/usr)?/lib(64)?(/|$)")
        list(APPEND folders ${folder})
      endif()
    endif()
  endforeach()
  list(REMOVE_DUPLICATES folders)
  set(${result} ${folders} PARENT_SCOPE)
endfunction()

find_site_folders(site_folders)
set_property(TARGET haloflow APPEND PROPERTY BUILD_RPATH ${site_folders})
set_property(TARGET haloflow APPEND PROPERTY INSTALL_RPATH ${site_folders})
set_property(TARGET haloflow PROPERTY INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS haloflow)

# The page is made with the program, so that building that target alone leaves all that is installed.
set(packaging ${PROJECT_SOURCE_DIR}/packaging)
if(NOT CMAKE_CROSSCOMPILING AND NOT HALOFLOW_SANITIZE)
  add_custom_command(
    TARGET haloflow POST_BUILD
    COMMAND ${CMAKE_COMMAND} -DPROGRAM=$<TARGET_FILE:haloflow> -DVERSION=${PROJECT_VERSION} -DDATADIR=${data_folder}
            -DDOCDIR=${CMAKE_INSTALL_DOCDIR} -DOUTPUT=haloflow.1 -P ${packaging}/manual.cmake
    VERBATIM)
  set_property(TARGET haloflow APPEND PROPERTY LINK_DEPENDS ${packaging}/haloflow.1.in ${packaging}/manual.cmake)
  install(FILES ${PROJECT_BINARY_DIR}/haloflow.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1 OPTIONAL)
endif()
install(FILES packaging/completion.bash DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions
        RENAME haloflow)

install(DIRECTORY cases DESTINATION ${data_folder} FILES_MATCHING REGEX "\\.(geo|msh|yaml)$")
install(DIRECTORY docs/schemas DESTINATION ${data_folder} FILES_MATCHING PATTERN "*.json")

# The manual keeps the checkout's layout, so that its links hold. What programs read lives outside it, because
# systems may be set to drop documentation.
function(install_link_to_data name destination)
  cmake_path(ABSOLUTE_PATH destination BASE_DIRECTORY ${CMAKE_INSTALL_PREFIX} OUTPUT_VARIABLE from)
  file(RELATIVE_PATH target ${from} ${CMAKE_INSTALL_FULL_DATADIR}/haloflow/${name})
  file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/links)
  file(CREATE_LINK ${target} ${PROJECT_BINARY_DIR}/links/${name} SYMBOLIC)
  install(FILES ${PROJECT_BINARY_DIR}/links/${name} DESTINATION ${destination})
endfunction()

install(FILES README.md CHANGELOG.md TYPE DOC)
install(FILES bench/README.md DESTINATION ${CMAKE_INSTALL_DOCDIR}/bench)
install(DIRECTORY docs TYPE DOC FILES_MATCHING REGEX "\\.(md|png|svg)$" REGEX "/docs/schemas$" EXCLUDE)
install_link_to_data(cases ${CMAKE_INSTALL_DOCDIR})
install_link_to_data(schemas ${CMAKE_INSTALL_DOCDIR}/docs)
