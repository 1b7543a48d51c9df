// rocThrust's name for the device's policies.
#include_next <thrust/execution_policy.h>

#ifdef __HIP__
namespace thrust
{
namespace hip = cuda;
} // namespace thrust
#endif
