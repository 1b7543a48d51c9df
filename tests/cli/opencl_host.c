/* `opencl_host NUMBER [OPTIONS]` builds program.cl, and launches its kernel `run` in two groups of 32, with a
 * buffer and that number. */
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>

int main(int count, char **arguments)
{
    static char text[1000];
    const char *source = text;
    FILE *file = fopen("program.cl", "r");
    if (!file)
        return 2;
    size_t bytes = fread(text, 1, sizeof text, file);
    fclose(file);
    cl_context context = clCreateContextFromType(NULL, CL_DEVICE_TYPE_ALL, NULL, NULL, NULL);
    cl_device_id device;
    clGetContextInfo(context, CL_CONTEXT_DEVICES, sizeof(cl_device_id), &device, NULL);
    cl_program program = clCreateProgramWithSource(context, 1, &source, &bytes, NULL);
    if (clBuildProgram(program, 0, NULL, count > 2 ? arguments[2] : "", NULL, NULL) != CL_SUCCESS) {
        clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, sizeof text, text, NULL);
        fputs(text, stderr);
        return 1;
    }
    cl_kernel kernel = clCreateKernel(program, "run", NULL);
    cl_mem out = clCreateBuffer(context, 0, 64 * sizeof(int), NULL, NULL);
    clSetKernelArg(kernel, 0, sizeof(cl_mem), &out);
    clSetKernelArg(kernel, 1, sizeof(int), &(int){(int)strtol(arguments[1], NULL, 10)});
    cl_command_queue queue = clCreateCommandQueueWithProperties(context, device, NULL, NULL);
    return clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &(size_t){64}, &(size_t){32}, 0, NULL, NULL) ||
           clFinish(queue);
}
