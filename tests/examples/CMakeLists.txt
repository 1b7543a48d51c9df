# Each example checks its own result.
set(examples ${PROJECT_SOURCE_DIR}/examples)
heddle_program_test(example.reduce ${examples}/reduce.c ENGINES simd reference)
heddle_program_test(example.histogram ${examples}/histogram.c ENGINES simd reference)
heddle_program_test(example.nbody ${examples}/nbody.c FLAGS -lm ARGUMENTS 1000 ENGINES simd reference)
heddle_run_test(example.reduce example.reduce.O2 CHECK)
heddle_run_test(example.histogram example.histogram.O2 CHECK)
heddle_run_test(example.nbody example.nbody.O2 CHECK ARGUMENTS 500)
heddle_run_test(example.nbody.bad_count example.nbody.O2 ARGUMENTS many ERROR "^usage: .*BODIES" STATUS 2)

add_test(NAME example.dispatch COMMAND example_dispatch)
add_test(NAME example.dispatch.plain COMMAND example_dispatch "device={isa(avx512f)}")
set_property(TEST example.dispatch.plain PROPERTY PASS_REGULAR_EXPRESSION "^axpy_plain .*correct")
