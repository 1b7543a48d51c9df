include_guard()

# heddle_add_program(TARGET FILE SOURCES ... [HEADERS ...] [FLAGS ...])
#
# A target, outside the default build, that makes FILE with `heddle cc` and all that it takes to run it.
function(heddle_add_program target file)
  cmake_parse_arguments(PARSE_ARGV 2 arg "" "" "SOURCES;HEADERS;FLAGS")
  set(output ${CMAKE_CURRENT_BINARY_DIR}/${file})
  add_custom_command(OUTPUT ${output}
    COMMAND heddle_cli cc -O2 ${HEDDLE_WARNINGS} ${arg_SOURCES} ${arg_FLAGS} -o ${output}
    DEPENDS heddle_cli heddle_omptarget ${arg_SOURCES} ${arg_HEADERS}
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
    COMMENT "Building ${file} with heddle cc"
    COMMAND_EXPAND_LISTS VERBATIM)
  add_custom_target(${target} DEPENDS ${output})
endfunction()
