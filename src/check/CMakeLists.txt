file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_library(heddle_check STATIC ${sources})
target_link_libraries(heddle_check PUBLIC heddle_base ${CMAKE_DL_LIBS})
