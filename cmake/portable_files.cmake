# Headers and bitcode that are the same on every machine. Where they are not installed, as conda-forge has no packages
# of them, Debian's are unpacked into the build folder.
set(unpacked ${PROJECT_BINARY_DIR}/portable)

macro(find_portable_files)
  find_path(HEDDLE_STB stb/stb_ds.h PATHS ${unpacked}/usr/include NO_CMAKE_FIND_ROOT_PATH)
  find_path(HEDDLE_UTHASH uthash.h PATHS ${unpacked}/usr/include NO_CMAKE_FIND_ROOT_PATH)
  find_path(HEDDLE_KISSFFT kissfft/kissfft.hh PATHS ${unpacked}/usr/include NO_CMAKE_FIND_ROOT_PATH)
  find_file(HEDDLE_LIBCLC nvptx64--nvidiacl.bc PATHS ${HEDDLE_LLVM_PREFIX} /usr ${unpacked}/usr
    PATH_SUFFIXES lib/clc lib64/clc share/clc NO_CMAKE_FIND_ROOT_PATH)
endmacro()

find_package(Python3 REQUIRED COMPONENTS Interpreter)
find_portable_files()
if(NOT (HEDDLE_STB AND HEDDLE_UTHASH AND HEDDLE_KISSFFT AND HEDDLE_LIBCLC))
  execute_process(COMMAND ${Python3_EXECUTABLE} ${PROJECT_SOURCE_DIR}/scripts/unpack_debian.py ${unpacked}
    libstb-dev uthash-dev libkissfft-dev libclc-${HEDDLE_LLVM_VERSION} COMMAND_ERROR_IS_FATAL ANY)
  find_portable_files()
endif()

# Only these names, as the folder may be that of another C library than the compiler's.
set(links ${PROJECT_BINARY_DIR}/portable_headers)
file(MAKE_DIRECTORY ${links})
foreach(path ${HEDDLE_STB}/stb ${HEDDLE_UTHASH}/uthash.h ${HEDDLE_UTHASH}/utlist.h ${HEDDLE_KISSFFT}/kissfft)
  cmake_path(GET path FILENAME name)
  file(CREATE_LINK ${path} ${links}/${name} SYMBOLIC)
endforeach()
include_directories(SYSTEM ${links})
