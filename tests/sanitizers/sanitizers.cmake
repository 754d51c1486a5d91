# In a sanitized build every process writes its reports into one folder, and a last test fails unless that is
# empty. So a report counts even from a rank, or a run, whose messages and exit status nobody reads.
set(sanitizer_tests ${CMAKE_CURRENT_LIST_DIR})
set(sanitizer_reports ${PROJECT_BINARY_DIR}/sanitizer-reports)

function(sanitize_test name reports)
  # An allocation that fails is the program's to report. hwloc's PCI plug-in, which MPI_Init loads, leaks in
  # libpciaccess and is then unloaded, so that no suppression could name it.
  set_property(TEST ${name} APPEND PROPERTY ENVIRONMENT
               HALOFLOW_SANITIZED=1
               HWLOC_PLUGINS_BLACKLIST=hwloc_pci
               "ASAN_OPTIONS=log_path='${reports}/${name}':detect_leaks=1:allocator_may_return_null=1"
               "UBSAN_OPTIONS=log_path='${reports}/${name}':print_stacktrace=1"
               "LSAN_OPTIONS=suppressions='${sanitizer_tests}/leaks.supp':print_suppressions=0")
  set_property(TEST ${name} APPEND PROPERTY FIXTURES_REQUIRED sanitizer_reports)
endfunction()

add_test(NAME sanitizers_start
         COMMAND sh -c [[rm -rf "$0" && mkdir "$0"]] ${sanitizer_reports})
set_tests_properties(sanitizers_start PROPERTIES FIXTURES_SETUP sanitizer_reports)
add_test(NAME sanitizers_silent COMMAND ${sanitizer_tests}/no_reports ${sanitizer_reports})
set_tests_properties(sanitizers_silent PROPERTIES FIXTURES_CLEANUP sanitizer_reports)

set(planted_reports ${CMAKE_CURRENT_BINARY_DIR}/planted-reports)
add_test(NAME sanitizers_catch_faults
         COMMAND ${sanitizer_tests}/catch_faults $<TARGET_FILE:planted_fault> ${planted_reports})
sanitize_test(sanitizers_catch_faults ${planted_reports})
