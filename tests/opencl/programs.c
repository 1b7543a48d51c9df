/* Building programs: source, options, headers, linking and binaries. */
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "support.h"

#define GIVES(value) "kernel void run(global int *out) { *out = " value "; }\n"

static int result_of(cl_kernel kernel)
{
    static int result;
    result = -1;
    pass(kernel, 0, &result, sizeof result);
    run(kernel, 1, SIZES(1), NULL);
    OK(clReleaseKernel(kernel));
    return result;
}

static int result_of_program(cl_program program)
{
    return result_of(clCreateKernel(program, "run", NULL));
}

static void assert_build_fails(const char *source, const char *options, cl_int code, const char *logged)
{
    cl_program program = program_of(source);
    assert_int_equal(clBuildProgram(program, 0, NULL, options, NULL, NULL), code);
    assert_contains(log_of(program), logged);
    assert_int_equal(ASK(cl_build_status, clGetProgramBuildInfo, program, device, CL_PROGRAM_BUILD_STATUS),
                     CL_BUILD_ERROR);
    REFUSED(clCreateKernel(program, "run", &status), CL_INVALID_PROGRAM_EXECUTABLE);
}

TEST(errors_are_in_the_log)
{
    assert_build_fails("\n" GIVES("nothing"), NULL, CL_BUILD_PROGRAM_FAILURE,
                       "program.cl:2:43: error: use of undeclared identifier");
    assert_build_fails("int elsewhere(void);" GIVES("elsewhere()"), NULL, CL_BUILD_PROGRAM_FAILURE,
                       "it calls elsewhere, which");
    assert_build_fails("kernel void run(read_only pipe int words) {}", "-cl-std=CL3.0",
                       CL_BUILD_PROGRAM_FAILURE, "pipe");
    assert_build_fails("#warning careful\n", "-Werror", CL_BUILD_PROGRAM_FAILURE, "careful");
}

TEST(warnings_come_from_the_cache_too)
{
    for (int round = 0; round < 2; round++) {
        cl_program program = program_of("#warning careful\n" GIVES("1"));
        OK(clBuildProgram(program, 0, NULL, NULL, NULL, NULL));
        assert_contains(log_of(program), "warning: careful");
        assert_int_equal(result_of_program(program), 1);
    }
}

TEST(what_older_compilers_warn_of_is_no_error)
{
    assert_int_equal(
        result_of(build("kernel void run(global int *out) { global char *low = out; *low = 0; }", NULL)),
        -256);
}

TEST(subnormals_are_flushed_only_on_request)
{
    static const char source[] = GIVES("as_int(as_float(-*out) + as_float(-*out))");
    assert_int_equal(result_of(build(source, "-cl-denorms-are-zero")), 0);
    assert_int_equal(result_of(build(source, NULL)), 2);
}

TEST(relaxed_division_keeps_its_bound)
{
    static const char source[] =
        "kernel void run(global int *out) { volatile float8 x = -0x1.09ce42p-38f, y = -0x1.0b2ffap-44f;"
        "*out = abs_diff(as_int((x / y).s7), as_int(0x1.fd5a3p+5f)); }";
    assert_in_range(result_of(build(source, "-cl-fast-relaxed-math")), 0, 2);
}

TEST(the_c_librarys_names_are_free)
{
    static const char source[] =
        "inline float expf(float x) { return 7; } inline int strlen(int x) { return 30; }" GIVES(
            "expf(*out) + strlen(*out)");
    assert_int_equal(result_of(build(source, NULL)), 37);
}

TEST(only_opencls_options_are_taken)
{
    static const char *const bad[] = {"-o /dev/null", "-Xclang -load", "@file", "-cl-std=CL9.9",
                                      "-D",           "-DA=\"open"};
    for (size_t i = 0; i < COUNT(bad); i++)
        assert_build_fails(GIVES("1"), bad[i], CL_INVALID_BUILD_OPTIONS, "option");
    assert_int_equal(result_of(build(GIVES("A + B + sizeof C"),
                                     " -D A=\\(1\\)\t-DB=\"2 * 3\"\r\n-DC='\"$(x); y\"' -cl-mad-enable -g ")),
                     1 + 6 + 8);
    assert_int_equal(result_of(build(GIVES("__OPENCL_C_VERSION__ + __OPENCL_VERSION__"), NULL)), 120 + 300);
}

TEST(source_may_be_as_an_editor_saved_it)
{
    const char *parts[] = {"\xef\xbb\xbf// Gr\xc3\xb6\xc3\x9f\x65, \xe9t\xe9\r\n#define TWO \\\r\n 2\r\n",
                           "\xef\xbb\xbf" GIVES("TWO") "junk", ""};
    size_t lengths[] = {strlen(parts[0]) + 1, strlen(parts[1]) - strlen("junk"), 0};
    cl_program program = clCreateProgramWithSource(context, COUNT(parts), parts, lengths, NULL);
    OK(clBuildProgram(program, 0, NULL, "-Werror", NULL, NULL));
    assert_int_equal(result_of_program(program), 2);
}

TEST(an_included_file_is_read_anew)
{
    char options[PATH_MAX + 8];
    snprintf(options, sizeof options, "-I \"%s\"", scratch("my headers"));
    write_file(scratch("my headers/value.h"), "#define VALUE 4\n");
    assert_int_equal(result_of(build("#include \"value.h\"\n" GIVES("VALUE"), options)), 4);
    write_file(scratch("my headers/value.h"), "\xef\xbb\xbf#define VALUE 5\r\n");
    assert_int_equal(result_of(build("#include \"value.h\"\n" GIVES("VALUE"), options)), 5);
    assert_int_equal(chdir(scratch("my headers")), 0);
    assert_int_equal(result_of(build("#include \"value.h\"\n" GIVES("VALUE"), NULL)), 5);
    assert_int_equal(chdir("/"), 0);
}

static cl_program compiled(const char *source)
{
    cl_program program = program_of(source), headers[] = {program_of("int three(void);"),
                                                          program_of("#define FOUR 4"), program_of("#error")};
    const char *names[] = {"in/three.h", "../../four.h", "in/three.h"};
    if (clCompileProgram(program, 0, NULL, NULL, COUNT(headers), headers, names, NULL, NULL) != CL_SUCCESS)
        fail_msg("%s", log_of(program));
    return program;
}

static cl_program linked(const char *options, cl_program first, cl_program second, cl_int expected)
{
    cl_int status;
    cl_program program = clLinkProgram(context, 0, NULL, options, 1 + (second != NULL),
                                       (cl_program[]){first, second}, NULL, NULL, &status);
    assert_int_equal(status, expected);
    return program;
}

static cl_program from_binary(const unsigned char *binary, size_t bytes, cl_int expected)
{
    cl_int status, own_status;
    cl_program program =
        clCreateProgramWithBinary(context, 1, &device, &bytes, &binary, &own_status, &status);
    assert_int_equal(status, expected);
    assert_int_equal(own_status, expected);
    return program;
}

static unsigned char binary[1 << 16];

static size_t save(cl_program program)
{
    size_t bytes = ASK(size_t, clGetProgramInfo, program, CL_PROGRAM_BINARY_SIZES);
    assert_in_range(bytes, 1, sizeof binary);
    OK(clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof(void *), &(unsigned char *){binary}, NULL));
    return bytes;
}

TEST(objects_and_libraries_link)
{
    write_file(scratch("in/three.h"), "#error the header that the call names comes first");
    assert_int_equal(chdir(scratch("")), 0);
    cl_program caller =
        compiled("#include \"in/three.h\"\n#include <../../four.h>\n" GIVES("three() * FOUR"));
    cl_program callee = compiled("int three(void) { return 3; }");
    cl_program library = linked("-create-library -enable-link-options", callee, NULL, CL_SUCCESS);
    library = from_binary(binary, save(library), CL_SUCCESS);
    assert_int_equal(ASK(cl_uint, clGetProgramBuildInfo, library, device, CL_PROGRAM_BINARY_TYPE),
                     CL_PROGRAM_BINARY_TYPE_LIBRARY);
    assert_int_equal(result_of_program(linked(NULL, caller, library, CL_SUCCESS)), 12);
    assert_contains(log_of(linked(NULL, caller, NULL, CL_LINK_PROGRAM_FAILURE)), "three");
    assert_contains(log_of(linked(NULL, callee, library, CL_LINK_PROGRAM_FAILURE)), "multiply defined");
    linked("-w", caller, library, CL_INVALID_LINKER_OPTIONS);
    linked(NULL, caller, program_of(""), CL_INVALID_OPERATION);
}

TEST(a_binary_builds_again_unless_it_is_damaged)
{
    cl_kernel kernel = build(GIVES("6"), NULL);
    size_t bytes = save(ASK(cl_program, clGetKernelInfo, kernel, CL_KERNEL_PROGRAM));
    cl_program program = from_binary(binary, bytes, CL_SUCCESS);
    assert_int_equal(clBuildProgram(program, 0, NULL, "-bad", NULL, NULL), CL_INVALID_BUILD_OPTIONS);
    OK(clBuildProgram(program, 0, NULL, NULL, NULL, NULL));
    assert_int_equal(result_of_program(program), 6);
    from_binary(binary, bytes - 1, CL_INVALID_BINARY);
    for (size_t i = 0; i < bytes; i += i < 40 ? 1 : 97) {
        binary[i] ^= 0x40;
        from_binary(binary, bytes, CL_INVALID_BINARY);
        binary[i] ^= 0x40;
    }
}

/* Never make this file again: it stands for the binaries that users have stored. Its kernel takes a
 * constant, a local variable, a barrier and a few built-in functions to come to 42. */
TEST(a_binary_of_format_1_runs)
{
    FILE *file = fopen(TEST_FOLDER "/format_1.bin", "rb");
    size_t bytes = 0;
    if (file) {
        bytes = fread(binary, 1, sizeof binary, file);
        fclose(file);
    }
    cl_program program = from_binary(binary, bytes, CL_SUCCESS);
    OK(clBuildProgram(program, 0, NULL, NULL, NULL, NULL));
    assert_int_equal(result_of_program(program), 42);
}

TEST(a_program_is_rebuilt_only_without_kernels)
{
    cl_program program = program_of(GIVES("VALUE") "kernel void other(void) {}");
    OK(clBuildProgram(program, 0, NULL, "-DVALUE=1", NULL, NULL));
    char names[16];
    OK(clGetProgramInfo(program, CL_PROGRAM_KERNEL_NAMES, sizeof names, names, NULL));
    assert_string_equal(names, "run;other");
    REFUSED(clCreateKernel(program, "walk", &status), CL_INVALID_KERNEL_NAME);
    cl_kernel kernel = clCreateKernel(program, "run", NULL);
    assert_int_equal(clBuildProgram(program, 0, NULL, "-DVALUE=2", NULL, NULL), CL_INVALID_OPERATION);
    assert_int_equal(result_of(kernel), 1);
    OK(clBuildProgram(program, 0, NULL, "-DVALUE=2", NULL, NULL));
    assert_int_equal(result_of_program(program), 2);
}

TEST(a_programs_variables_last_from_launch_to_launch)
{
    cl_program program = program_of(
        "global int count = 7; constant int steps[] = {1, 10};" GIVES("count += steps[count % 2]"));
    OK(clBuildProgram(program, 0, NULL, "-cl-std=CL3.0", NULL, NULL));
    assert_int_equal(result_of_program(program), 17);
    assert_int_equal(result_of_program(program), 27);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(errors_are_in_the_log),
        cmocka_unit_test(warnings_come_from_the_cache_too),
        cmocka_unit_test(what_older_compilers_warn_of_is_no_error),
        cmocka_unit_test(subnormals_are_flushed_only_on_request),
        cmocka_unit_test(relaxed_division_keeps_its_bound),
        cmocka_unit_test(the_c_librarys_names_are_free),
        cmocka_unit_test(only_opencls_options_are_taken),
        cmocka_unit_test(source_may_be_as_an_editor_saved_it),
        cmocka_unit_test(an_included_file_is_read_anew),
        cmocka_unit_test(objects_and_libraries_link),
        cmocka_unit_test(a_binary_builds_again_unless_it_is_damaged),
        cmocka_unit_test(a_binary_of_format_1_runs),
        cmocka_unit_test(a_program_is_rebuilt_only_without_kernels),
        cmocka_unit_test(a_programs_variables_last_from_launch_to_launch),
    };
    return RUN_TESTS(tests);
}
