// A kernel with a small local variable is given the rest of the device's local memory, by the driver's own
// figures, as an argument.
#include "harness.h"

static const char source[] = SOURCE(kernel void run(global int *out, local int *rest, int count) {
    local int first[3];
    int t = get_local_id(0);
    if (t < 3)
        first[t] = t + 1;
    for (int i = t; i < count; i += 32)
        rest[i] = i;
    barrier(CLK_LOCAL_MEM_FENCE);
    out[t] = rest[count - 1 - t] + first[t % 3];
});

int main(void)
{
    int out[32] = {0};
    cl_ulong all, used;
    build(NULL, source, "");
    CHECK(clGetDeviceInfo(device, CL_DEVICE_LOCAL_MEM_SIZE, sizeof all, &all, NULL));
    CHECK(clGetKernelWorkGroupInfo(kernel, device, CL_KERNEL_LOCAL_MEM_SIZE, sizeof used, &used, NULL));
    int count = (all - used) / sizeof(int);
    pass_buffer(out, sizeof out);
    pass_local(count * sizeof(int));
    pass_int(count);
    launch(1, NULL, SIZES(32), SIZES(32));
    for (int t = 0; t < 32; t++)
        expect("out", t, out[t], count - 1 - t + t % 3 + 1);
    return bad != 0;
}
