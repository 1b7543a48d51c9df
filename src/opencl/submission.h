/* What all clEnqueue calls end with. */
#ifndef HEDDLE_OPENCL_SUBMISSION_H
#define HEDDLE_OPENCL_SUBMISSION_H

#include "opencl/event.h"

/* The start of what a command has to do, which is one allocation from malloc. */
struct work {
    bool (*run)(struct work *work, struct heddle_error *error); /* or null */
    void **objects; /* to keep alive until it has run; some may be null */
    size_t object_count;
    /* If not null, a place in the first object where the allocation may wait to be used again. */
    struct work *_Atomic *spare;
    bool is_kernel;
};

/* Work that may run many times, and holds its objects meanwhile. Under driver_lock. */
struct recording {
    struct work **works; /* null for a barrier */
    cl_uint count;
};

void recording_free(struct recording *recording);

/* The arguments that all clEnqueue calls share. */
struct submission {
    cl_command_queue queue;
    cl_command_type type;
    cl_uint wait_count;
    const cl_event *wait_list;
    cl_event *event_place;
    bool blocks;
};

cl_int check_submission(const struct submission *submission);

/* For a submission that has been checked. It frees the work, come what may. */
cl_int submit(const struct submission *submission, struct work *work);

/* For a command with nothing to do. It checks the submission. */
cl_int submit_nothing(struct submission submission);

/* For work that is not going to be submitted. */
void free_work(struct work *work);

#endif
