option(HALOFLOW_STRICT "Make warnings errors" OFF)
option(HALOFLOW_SANITIZE "Build with the address and undefined-behaviour sanitizers" OFF)
option(HALOFLOW_FUZZ "Build tests/fuzz for libFuzzer, with the sanitizers; needs clang" OFF)

add_compile_definitions(_GNU_SOURCE)
add_compile_options(-Wall -Wextra -Wshadow -Wconversion -Wno-sign-conversion -Wstrict-prototypes
                    -Wmissing-prototypes -Wcast-qual -Wformat=2 -Wvla)
if(HALOFLOW_STRICT)
  add_compile_options(-Werror)
endif()

set(code_flags -fno-math-errno)
if(HALOFLOW_SANITIZE OR HALOFLOW_FUZZ)
  set(sanitizers -fsanitize=address,undefined,float-cast-overflow) # gcc's "undefined" leaves the last out
  list(APPEND code_flags ${sanitizers} -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_link_options(${sanitizers})
  # As two shared libraries, gcc's runtimes each keep their own options, and UBSan ignores log_path.
  add_link_options("$<$<C_COMPILER_ID:GNU>:-static-libasan;-static-libubsan>")
endif()
if(HALOFLOW_FUZZ)
  list(APPEND code_flags -fsanitize=fuzzer-no-link)
endif()
add_compile_options(${code_flags})

# For each run's record: every flag that shapes the code. The kernels add their instruction set to these.
string(TOUPPER ${CMAKE_BUILD_TYPE} build_type)
string(JOIN " " recorded_flags ${CMAKE_C_FLAGS} ${CMAKE_C_FLAGS_${build_type}} ${code_flags} ${OpenMP_C_FLAGS}
       ${CMAKE_C17_EXTENSION_COMPILE_OPTION})
string(REGEX REPLACE "([\"\\])" "\\\\\\1" recorded_flags "${recorded_flags}")
add_compile_definitions(HALOFLOW_VERSION="${PROJECT_VERSION}" HALOFLOW_FLAGS="${recorded_flags}"
                        HALOFLOW_COMPILER="${CMAKE_C_COMPILER_ID} ${CMAKE_C_COMPILER_VERSION}")
