# A build for tests/sanitizers.sh.
set(HEDDLE_SANITIZE "" CACHE STRING "Sanitizers for the host-side code, as -fsanitize takes them")
if(HEDDLE_SANITIZE)
  add_compile_options(-O1 -fsanitize=${HEDDLE_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_link_options(-fsanitize=${HEDDLE_SANITIZE})
  # clang crashes on `declare mapper` under UndefinedBehaviorSanitizer, whose runtime the others include.
  string(REPLACE ",undefined" "" for_programs ${HEDDLE_SANITIZE})
  set(HEDDLE_SANITIZE_PROGRAM -Xarch_host -fsanitize=${for_programs})
endif()
