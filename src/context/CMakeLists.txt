# The runtime has its own copy of these, which use only what is public.
add_library(heddle_traits STATIC device_traits.c processor.c)

add_library(heddle_context OBJECT
  context.c devices.c dispatch.c expression.c match.c parse.c print.c ranking.c scanner.c traits.c)
# For scores. On Arm, clang stops at 128 bits unless asked.
target_compile_options(heddle_context PRIVATE -Xclang=-fexperimental-max-bitint-width=512)
target_link_libraries(heddle_context PUBLIC heddle_traits heddle_base ${CMAKE_DL_LIBS})
