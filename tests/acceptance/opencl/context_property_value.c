// CL_CONTEXT_INTEROP_USER_SYNC takes a cl_bool. A value that is not valid for a supported property is
// CL_INVALID_PROPERTY.
#include "harness.h"

int main(void)
{
    cl_int status;
    open_device();
    cl_context other = clCreateContext((cl_context_properties[]){CL_CONTEXT_INTEROP_USER_SYNC, 7, 0}, 1,
                                       &device, NULL, NULL, &status);
    expect("status", 0, status, CL_INVALID_PROPERTY);
    expect("has a context", 0, other != NULL, 0);
    return bad != 0;
}
