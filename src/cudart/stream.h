/* A stream as data. */
#ifndef HEDDLE_CUDART_STREAM_H
#define HEDDLE_CUDART_STREAM_H

#include "cudart/graph.h"

struct capture;
struct command;

/* It lasts while the program or a command refers to it. All but the first four are under the lock. */
struct CUstream_st {
    struct device *device;
    unsigned flags;
    int priority;
    uint64_t id;

    size_t references;
    struct heddle_queue queue;
    struct command *last;            /* null unless it is busy */
    struct CUstream_st *prev, *next; /* among its device's busy streams */
    size_t length;                   /* of commands that have not retired */
    cudaStream_t handle;             /* itself, as a key */
    UT_hash_handle hh;               /* among those that the program has */

    struct capture *capture; /* null unless its commands go into a graph */
    struct nodes frontier;   /* what the next of those comes after */
    struct CUstream_st *next_capturing;
};

#endif
