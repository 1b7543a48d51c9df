/* What a command does. */
#ifndef HEDDLE_CUDART_WORK_H
#define HEDDLE_CUDART_WORK_H

#include <stdlib.h>

#include "cudart/device.h"
#include "runtime/queue.h"

/* It is the first member of a larger struct, which comes from malloc. Graphs share it and run it many times,
 * so running does not change it. */
struct work {
    void (*run)(struct work *work, struct device *device);
    /* If not null, it is called when the last owner lets go, whether the work has run or not. */
    void (*drop)(struct work *work);
    enum cudaGraphNodeType type;
    enum heddle_start start;
    bool survives_failure; /* it runs although a kernel has failed */
    atomic_size_t other_owners;
};

/* Both take null too. */
static inline struct work *share_work(struct work *work)
{
    if (work)
        atomic_fetch_add_explicit(&work->other_owners, 1, memory_order_relaxed);
    return work;
}

static inline void drop_work(struct work *work)
{
    if (!work || atomic_fetch_sub_explicit(&work->other_owners, 1, memory_order_acq_rel) > 0)
        return;
    if (work->drop)
        work->drop(work);
    free(work);
}

/* What a graph tells of its nodes. Each takes the work of its own type. */
void describe_launch(const struct work *work, struct cudaKernelNodeParams *parameters);
void describe_copy(const struct work *work, struct cudaMemcpy3DParms *parameters);
void describe_fill(const struct work *work, struct cudaMemsetParams *parameters);
void describe_host_call(const struct work *work, struct cudaHostNodeParams *parameters);

/* Of copies.c. Only a graph has fills with elements of more than a byte. */
cudaError_t fill_elements(const struct cudaMemsetParams *parameters, cudaStream_t stream);

#endif
