/* What the device library and the compiler know of each other, apart from function names. */
#ifndef HEDDLE_ABI_DEVICE_H
#define HEDDLE_ABI_DEVICE_H

enum {
    /* The private memory that the compiler sets aside for each thread's OpenMP state. */
    HEDDLE_TASK_STATE_BYTES = 128,
    /* The chunk that the compiler passes for a distribute loop that has no dist_schedule clause. */
    HEDDLE_ONE_CHUNK_PER_TEAM = 0,
};

#endif
