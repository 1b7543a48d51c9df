# Each function test_NAME of commands.sh is the test cli.NAME.
set(script ${CMAKE_CURRENT_SOURCE_DIR}/commands.sh)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${script})
file(STRINGS ${script} functions REGEX "^test_[a-z_]+\\(\\)")
list(TRANSFORM functions REPLACE "^test_([a-z_]+).*" "\\1")
foreach(name IN LISTS functions)
  add_test(NAME cli.${name} COMMAND ${script} ${PROJECT_BINARY_DIR} ${name})
  set_tests_properties(cli.${name} PROPERTIES
    ENVIRONMENT HEDDLE_CACHE_DIR=${HEDDLE_TEST_CACHE} TIMEOUT ${HEDDLE_TEST_TIMEOUT})
endforeach()
