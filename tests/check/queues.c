// Bugs between OpenCL's commands, and in sub-buffers. With an argument, it has those that its lines are
// marked with.
#include "../acceptance/opencl/harness.h"

enum { N = 256 };

#define TEXT(...) #__VA_ARGS__
#define AT_LINE(number, ...) "#line " TEXT(number) "\n" #__VA_ARGS__

// clang-format off
static const char *source =
    AT_LINE(__LINE__, kernel void fill(global int *a) { a[get_global_id(0)] = 1; }); // bug: out-of-bounds
// clang-format on

int main(int argc, char **argv)
{
    (void)argv;
    int bug = argc > 1, result[N];
    open_device();
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
    CHECK(clBuildProgram(program, 1, &device, "", NULL, NULL));
    kernel = clCreateKernel(program, "fill", NULL);
    cl_mem whole = clCreateBuffer(context, CL_MEM_READ_WRITE, 2 * sizeof result, NULL, NULL);
    cl_mem part = clCreateSubBuffer(whole, 0, CL_BUFFER_CREATE_TYPE_REGION,
                                    &(cl_buffer_region){0, sizeof result}, NULL);
    pass_value(&part, sizeof part);

    cl_command_queue unordered = clCreateCommandQueueWithProperties(
        context, device,
        (cl_queue_properties[]){CL_QUEUE_PROPERTIES, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, 0}, NULL);
    cl_event filled;
    CHECK(clEnqueueNDRangeKernel(unordered, kernel, 1, NULL, SIZES(N + bug), NULL, 0, NULL, &filled));
    cl_event *waits = bug ? NULL : &filled;
    CHECK(
        clEnqueueReadBuffer(queue, whole, 0, 0, sizeof result, result, !bug, waits, NULL)); // bug: data-race
    CHECK(clFinish(queue));
    CHECK(clEnqueueFillBuffer(unordered, whole, &bug, sizeof bug, sizeof result + sizeof bug, sizeof bug, 0,
                              NULL, NULL));
    CHECK(clEnqueueBarrierWithWaitList(unordered, 0, NULL, NULL));
    CHECK(clEnqueueReadBuffer(unordered, whole, 1, 2 * sizeof bug, sizeof result, result, 0, NULL, NULL));
    return result[0] != 1;
}
