# cmake -DPROGRAM=haloflow -DVERSION=1.0 -DDATADIR=folder -DDOCDIR=folder -DOUTPUT=haloflow.1 -P manual.cmake
# Fills the manual page with what the program says of its commands.
cmake_minimum_required(VERSION 3.21)
execute_process(COMMAND ${PROGRAM} --roff OUTPUT_VARIABLE COMMANDS RESULT_VARIABLE status
                OUTPUT_STRIP_TRAILING_WHITESPACE)
if(status EQUAL 0)
  configure_file(${CMAKE_CURRENT_LIST_DIR}/haloflow.1.in ${OUTPUT} @ONLY)
else()
  # It may be built for other nodes than this one, and is no less usable there.
  file(REMOVE ${OUTPUT})
  message(WARNING "haloflow does not run on this host (${status}), so it gets no manual page.")
endif()
