#include "cli/advice.h"

#include <string.h>

#include "base/bounds.h"

enum {
    OPENMP = 1 << HEDDLE_LANGUAGE_OPENMP,
    OPENCL = 1 << HEDDLE_LANGUAGE_OPENCL,
    CUDA = 1 << HEDDLE_LANGUAGE_CUDA | 1 << HEDDLE_LANGUAGE_HIP,
    ANY = OPENMP | OPENCL | CUDA,
};

/* The first row that fits applies. Those for causes come before those for kinds. */
/* clang-format off */
static const struct {
    const char *subject;
    unsigned languages;
    const char *text;
} rows[] = {
    {"shared-temporary", OPENMP, "If each thread needs its own, name the variable in a 'private' clause, or declare it inside the loop."},
    {"accumulator", OPENMP, "Name the variable in a 'reduction' clause, or update it under 'atomic'."},
    {"accumulator", ANY, "Update it with an atomic function, or sum within the block first."},
    {"blocks", OPENMP, "Teams have no barrier. Give each its own elements, use 'atomic' or a reduction, or split the region in two."},
    {"blocks", OPENCL, "Work-groups have no barrier. Give each its own elements, use atomic functions, or split the kernel in two."},
    {"blocks", CUDA, "Make both accesses atomic, or pass a flag with __threadfence before it is set, or split the kernel in two."},
    {"iterations", ANY, "Make the iterations independent, as with a second array, 'private', 'reduction' or 'atomic'."},
    {"nowait", ANY, "Remove the 'nowait' between the two, or put a barrier there."},
    {"simd", ANY, "Remove 'simd', or give it a 'safelen' no greater than the dependence's distance, or a 'reduction'."},
    {"tasks", ANY, "Order the two with 'depend' clauses or a 'taskwait'."},
    {"volatile", CUDA, "'volatile' orders nothing. Put __syncwarp or __syncthreads between the two, or __threadfence before a flag."},
    {"volatile", ANY, "'volatile' orders nothing. Put a barrier of the warp or the block between the two, or a fence before a flag."},
    {"commands", OPENMP, "Order the two with 'depend' clauses or a 'taskwait'."},
    {"commands", OPENCL, "Put the earlier command's event in this one's wait list, or use one queue that is in order."},
    {"commands", CUDA, "Use one stream for both, or record an event after the earlier and have this stream wait for it."},
    {"in-flight", OPENMP, "Put a 'taskwait' before the host's access."},
    {"in-flight", OPENCL, "Wait for the command's event first, or make the command a blocking one."},
    {"in-flight", CUDA, "Synchronize with the stream, or with an event after the command, first."},
    {"early-release", OPENMP, "Put a 'taskwait' before the memory is unmapped or freed."},
    {"early-release", ANY, "Have the stream that frees the memory wait for an event after its last use."},
    {"device-pointer", ANY, "Copy the data to the host, and use that copy."},
    {"stale-on-host", ANY, "Fetch the change with 'target update from(...)' first."},
    {"lost-result", ANY, "Map the variable with 'from' or 'tofrom', or fetch it with 'target update from(...)'."},
    {"unwritten-copy", ANY, "Map the variable with 'tofrom', or map only the section that the kernel writes."},
    {"long-section", ANY, "Shorten the section. It is [first:length], and counts elements."},
    {"private-variable", OPENMP, "Give the variable a value first. If it is to start with the one outside, use 'firstprivate'."},
    {"private-variable", ANY, "Give the variable a value on every path to this use."},
    {"recursion", ANY, "End the recursion sooner. A GPU gives a thread at most half as much stack."},
    {"member", ANY, "Guard the index, or make the member larger."},
    {"narrow-mask", ANY, "A warp has 64 lanes here. Keep masks in 64 bits, as with ~0ULL, 1ULL << lane and __popcll."},

    {"out-of-bounds", OPENMP, "Guard the index, or make the array or its mapped section larger."},
    {"out-of-bounds", ANY, "Guard the index, or make the array or its allocation larger."},
    {"use-after-free", OPENMP, "Free or unmap the memory only after its last use."},
    {"use-after-free", ANY, "Free the memory only after its last use."},
    {"unmapped-pointer", OPENMP, "Map what the pointer points to, as in map(s.items[0:n]), or allocate it on the device."},
    {"unmapped-pointer", OPENCL, "Pass the memory as a buffer. A pointer of the host's means nothing in a kernel."},
    {"unmapped-pointer", CUDA, "Give the kernel device memory or managed memory, also for the pointers inside structs."},
    {"uninitialized", OPENMP, "Write the memory first: map it with 'to' or 'tofrom', or fill it before this use."},
    {"uninitialized", ANY, "Write the memory first, in a kernel, or by a copy or a fill from the host."},
    {"data-race", OPENMP, "Put a barrier between the two accesses, or make both atomic, or use a reduction."},
    {"data-race", OPENCL, "Put a barrier between the two accesses, or make both atomic."},
    {"data-race", CUDA, "Put __syncthreads or __syncwarp between the two accesses, or make both atomic."},
    {"barrier-divergence", CUDA, "Move __syncthreads out of the condition, so that all threads of the block reach it."},
    {"barrier-divergence", ANY, "Move the barrier out of the condition, so that all threads of the block reach it."},
    {"warp-mask", ANY, "Name exactly the lanes that make the call, or have all of them make it."},
    {"stale-data", ANY, "Send the change with 'target update to(...)', or map it with 'always, to'."},
    {"deadlock", ANY, "See to it that some thread releases the lock, or sets the flag, that these wait for."},
};
/* clang-format on */

const char *advice_for(const char *kind, const char *cause, enum heddle_language language)
{
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        if ((rows[i].languages >> language & 1) &&
            (strcmp(rows[i].subject, kind) == 0 || (cause && strcmp(rows[i].subject, cause) == 0)))
            return rows[i].text;
    return NULL;
}
