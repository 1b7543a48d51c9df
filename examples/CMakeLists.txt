include(${PROJECT_SOURCE_DIR}/cmake/offloading_program.cmake)

foreach(example histogram nbody reduce)
  heddle_add_program(example_${example} ${example} SOURCES ${example}.c FLAGS -lm)
endforeach()
