# A toolchain file for 64-bit Arm Linux, with Debian's cross compiler. Tests run under qemu-user.
# AARCH64_ROOT is a folder into which Debian's arm64 packages of the libraries are unpacked.
set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR aarch64)
set(CMAKE_C_COMPILER aarch64-linux-gnu-gcc)
set(CMAKE_LIBRARY_ARCHITECTURE aarch64-linux-gnu)

set(CMAKE_TRY_COMPILE_PLATFORM_VARIABLES AARCH64_ROOT)
if(NOT AARCH64_ROOT)
  message(FATAL_ERROR "Set AARCH64_ROOT to a folder of unpacked arm64 packages, as scripts/stacks does.")
endif()
set(CMAKE_FIND_ROOT_PATH ${AARCH64_ROOT})
set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM NEVER)
set(CMAKE_FIND_ROOT_PATH_MODE_LIBRARY ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_INCLUDE ONLY)
set(ENV{PKG_CONFIG_SYSROOT_DIR} ${AARCH64_ROOT})
set(ENV{PKG_CONFIG_LIBDIR} ${AARCH64_ROOT}/usr/lib/aarch64-linux-gnu/pkgconfig)

set(CMAKE_CROSSCOMPILING_EMULATOR qemu-aarch64 -L /usr/aarch64-linux-gnu
    -E LD_LIBRARY_PATH=${AARCH64_ROOT}/usr/lib/aarch64-linux-gnu:${AARCH64_ROOT}/lib/aarch64-linux-gnu)
