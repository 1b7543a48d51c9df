# Runs COMMAND and holds it to what heddle_run_test was told: OUTPUT, ERROR and STATUS.

if(NOT DEFINED STATUS)
  set(STATUS 0)
endif()
execute_process(COMMAND ${COMMAND} RESULT_VARIABLE status OUTPUT_VARIABLE output ERROR_VARIABLE error)
message("Standard output:\n${output}Standard error:\n${error}")

# Death by a signal gives a text in place of a number.
if(NOT status STREQUAL STATUS)
  message(FATAL_ERROR "The status is ${status}, not ${STATUS}.")
endif()
if(DEFINED ERROR)
  string(REGEX REPLACE "\n$" "" line "${error}")
  if(line MATCHES "\n" OR NOT line MATCHES "${ERROR}")
    message(FATAL_ERROR "Standard error is not one line that matches: ${ERROR}")
  endif()
endif()
if(DEFINED OUTPUT)
  file(READ ${OUTPUT} expected)
  if(NOT output STREQUAL expected)
    message(FATAL_ERROR "Standard output differs from ${OUTPUT}.")
  endif()
endif()
