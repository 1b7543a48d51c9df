/* What all of the API's objects start with. */
#ifndef HEDDLE_OPENCL_OBJECT_H
#define HEDDLE_OPENCL_OBJECT_H

#include <pthread.h>
#include <stdatomic.h>

#include "opencl/api.h"

enum kind {
    KIND_CONTEXT,
    KIND_QUEUE,
    KIND_MEMORY,
    KIND_PROGRAM,
    KIND_KERNEL,
    KIND_EVENT,
    KIND_SAMPLER,
    KIND_SUB_DEVICE,
    KIND_COMMAND_BUFFER,
    KIND_COUNT
};

struct object {
    const cl_icd_dispatch *dispatch; /* first, for the loader */
    atomic_uint references;          /* the application's and other objects'; 0 once it is released */
    enum kind kind;
    void (*destroy)(void *object);
    struct destructor_callback *_Atomic callbacks; /* newest first */
    struct object *next_spare;
};

/* Every handle points to it. dispatch.c, which knows all of the API, fills it in when the driver loads. */
extern cl_icd_dispatch dispatch_table;

/* Guards the set of all objects. Outside object.c, only a fork needs it. */
extern pthread_mutex_t registry_lock;

/* All zero but for its start, with one reference. Objects of one kind have one size. Null is a failure. */
void *object_create(enum kind kind, size_t bytes, void (*destroy)(void *object));
/* Safe for any value at all. */
bool is_object(const void *handle, enum kind kind);
/* Both take null too. */
void *retain(void *object);
void release(void *object);
/* False if its last reference has gone. */
bool try_retain(void *object);
cl_uint count_references(const void *object);

/* The function takes the handle and the data. */
cl_int add_destructor_callback(void *object, void (*function)(void), void *data);

#define REQUIRE_OBJECT(handle, kind, code, what) \
    REQUIRE(is_object(handle, kind), code, "%p is no " what ", or has been released.", (const void *)(handle))
#define REQUIRE_CONTEXT(handle) REQUIRE_OBJECT(handle, KIND_CONTEXT, CL_INVALID_CONTEXT, "context")
#define REQUIRE_QUEUE(handle) REQUIRE_OBJECT(handle, KIND_QUEUE, CL_INVALID_COMMAND_QUEUE, "command queue")
#define REQUIRE_BUFFER_OR_IMAGE(handle) \
    REQUIRE_OBJECT(handle, KIND_MEMORY, CL_INVALID_MEM_OBJECT, "buffer or image")
#define REQUIRE_SAMPLER(handle) REQUIRE_OBJECT(handle, KIND_SAMPLER, CL_INVALID_SAMPLER, "sampler")
#define REQUIRE_PROGRAM(handle) REQUIRE_OBJECT(handle, KIND_PROGRAM, CL_INVALID_PROGRAM, "program")
#define REQUIRE_KERNEL(handle) REQUIRE_OBJECT(handle, KIND_KERNEL, CL_INVALID_KERNEL, "kernel")
#define REQUIRE_EVENT(handle) REQUIRE_OBJECT(handle, KIND_EVENT, CL_INVALID_EVENT, "event")

#endif
