# Each function test_NAME of these scripts is the test cli.NAME.
foreach(script cache_hits.sh limits.sh commands.sh builds.sh bundles.sh check.sh faults.sh watching.sh nvcc.sh hipcc.sh
    fortran.sh tuning.sh debugging.sh)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${script})
  file(STRINGS ${script} functions REGEX "^test_[a-z_0-9]+\\(\\)")
  list(TRANSFORM functions REPLACE "^test_([a-z_0-9]+).*" "\\1")
  foreach(name IN LISTS functions)
    add_test(NAME cli.${name} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/${script} ${PROJECT_BINARY_DIR} ${name})
    set_tests_properties(cli.${name} PROPERTIES
      ENVIRONMENT HEDDLE_CACHE_DIR=${HEDDLE_TEST_CACHE} TIMEOUT ${HEDDLE_TEST_TIMEOUT} SKIP_RETURN_CODE 77)
  endforeach()
endforeach()
