#include <hip/hip_runtime.h>

void count_lanes(int *lanes);

int main()
{
    int *device = nullptr, lanes = 0;
    hipDeviceProp_t properties = {};
    hipGetDeviceProperties(&properties, 0);
    hipMalloc(&device, sizeof lanes);
    hipMemset(device, 0, sizeof lanes);
    count_lanes(device);
    hipMemcpy(&lanes, device, sizeof lanes, hipMemcpyDeviceToHost);
    printf("%s has %d lanes\n", properties.gcnArchName, lanes);
    return lanes != properties.warpSize;
}
