/* What the OpenCL tests have in common. */
#ifndef HEDDLE_TESTS_OPENCL_SUPPORT_H
#define HEDDLE_TESTS_OPENCL_SUPPORT_H

#define CL_TARGET_OPENCL_VERSION 300
#define CL_ENABLE_BETA_EXTENSIONS
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl.h>
#include <stdlib.h>

#include "unit/support.h"

#define SOURCE(...) #__VA_ARGS__
#define SIZES(...) ((const size_t[]){__VA_ARGS__})
#define OK(call) assert_int_equal(call, CL_SUCCESS)
#define NO_EVENTS 0, NULL, NULL
/* For a call whose last argument is &status. */
#define REFUSED(call, code)             \
    do {                                \
        cl_int status = CL_SUCCESS;     \
        assert_null(call);              \
        assert_int_equal(status, code); \
    } while (0)
/* The answer of a clGet...Info call. */
#define ASK(type, function, ...)                               \
    ({                                                         \
        type asked;                                            \
        OK(function(__VA_ARGS__, sizeof(type), &asked, NULL)); \
        asked;                                                 \
    })
/* A function of an extension, of this type. */
#define EXTENSION(name, type) ((__typeof__(type) *)clGetExtensionFunctionAddressForPlatform(platform, #name))
#define RUN_TESTS(tests) cmocka_run_group_tests(tests, open_device, NULL)

extern cl_platform_id platform;
extern cl_device_id device;
extern cl_context context;
extern cl_command_queue queue;

int open_device(void **state);

cl_program program_of(const char *source);
/* Valid until the next call. */
const char *log_of(cl_program program);
/* The kernel called "run". */
cl_kernel build(const char *source, const char *options);

/* A buffer that is this memory. */
cl_mem wrap(void *memory, size_t bytes);
/* Brings the memory up to date, which a GPU does only for a mapping. */
void fetch(cl_mem buffer);
/* Sets an argument to such a buffer, which `run` fetches if the device is a GPU. */
cl_mem pass(cl_kernel kernel, cl_uint index, void *memory, size_t bytes);
void run(cl_kernel kernel, cl_uint dimensions, const size_t *global, const size_t *local);

/* Runs each kernel of a file that follows checks.clh, on two groups of 75 and a ragged one of 41. */
void run_checking_kernels(const char *file);

/* Sends a standard stream to a file, until end_capture returns what it got. */
void begin_capture(int descriptor);
const char *end_capture(void);

#endif
