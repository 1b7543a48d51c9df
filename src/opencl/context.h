#ifndef HEDDLE_OPENCL_CONTEXT_H
#define HEDDLE_OPENCL_CONTEXT_H

#include "opencl/object.h"

typedef void error_callback(const char *message, const void *details, size_t detail_bytes, void *data);

struct _cl_context {
    struct object object;
    struct properties properties;
    error_callback *notify;
    void *notify_data;
    cl_device_id *devices; /* each once */
    cl_uint device_count;
    cl_command_queue queues; /* under driver_lock, and not retained */
};

bool context_has(cl_context context, cl_device_id device);
/* For a list that may also be null and empty. */
cl_int check_devices_of(cl_context context, cl_uint count, const cl_device_id *devices);
cl_int answer_devices(struct question question, cl_context context);

/* Tells the application, or else its user, of a failure that no check of arguments could foresee. */
void context_report(cl_context context, const char *message);

#endif
