# The number in every soname. Programs that were linked with one release keep working, so it stays.
set(HEDDLE_ABI_VERSION 1)
# A sanitizer's functions come from the program.
if(NOT HEDDLE_SANITIZE)
  set(HEDDLE_NO_UNDEFINED LINKER:-z,defs)
endif()

# heddle_add_library(TARGET NAME FOLDER [SOURCE ...])
function(heddle_add_library target name folder)
  add_library(${target} SHARED ${ARGN})
  set_target_properties(${target} PROPERTIES
    OUTPUT_NAME ${name} SOVERSION ${HEDDLE_ABI_VERSION} LIBRARY_OUTPUT_DIRECTORY ${folder})
  # Worker threads, thread destructors and the devices outlive whatever dlclose takes away.
  target_link_options(${target} PRIVATE LINKER:-z,nodelete ${HEDDLE_NO_UNDEFINED})
endfunction()

# The public library: all that include/heddle declares, and nothing else.
heddle_add_library(heddle heddle ${PROJECT_BINARY_DIR}/lib)
target_link_libraries(heddle PRIVATE heddle_context heddle_parallel heddle_status)
# What every target of this project links would become a demand on those who install this one.
set_property(TARGET heddle PROPERTY INTERFACE_LINK_LIBRARIES)
target_include_directories(heddle INTERFACE $<INSTALL_INTERFACE:include>)
