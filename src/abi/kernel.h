/* What a compiled CPU kernel and the runtime know of each other.
 *
 * A kernel is a shared object that holds no state and exports its descriptor. Bundles store kernel objects,
 * so the block, the descriptor and the services may only grow at their ends, and anything else takes a new
 * version of abi/bundle.h and a way to load the old.
 */
#ifndef HEDDLE_ABI_KERNEL_H
#define HEDDLE_ABI_KERNEL_H

#include <stddef.h>
#include <stdint.h>

#include "abi/parking.h"
#include "abi/range.h"

#define HEDDLE_KERNEL_SYMBOL "heddle_kernel"
/* A uint64_t: the size of that descriptor. Without it, the descriptor ends before `warp_size`. */
#define HEDDLE_KERNEL_BYTES_SYMBOL "heddle_kernel_bytes"

enum {
    HEDDLE_WARP_SIZE = 32,      /* NVIDIA's, and the usual one */
    HEDDLE_WAVEFRONT_SIZE = 64, /* the other that a CPU has */
    HEDDLE_MAX_BLOCK_THREADS = 1024,
    HEDDLE_BARRIER_COUNT = 16,
    /* Of a block's shared memory and frame, and of a module's globals. */
    HEDDLE_MEMORY_ALIGNMENT = 256,
    HEDDLE_LAUNCH_SCRATCH_BYTES = 64,
    /* What the device library asks of the heap for a reduction across teams, and so how the checker tells
       that. */
    HEDDLE_RECORDS_ALIGNMENT = 2 * HEDDLE_MEMORY_ALIGNMENT,
    /* For one thread's recursion and alloca: twice what a GPU gives it at most. */
    HEDDLE_THREAD_STACK_BYTES = 1 << 20,
};

enum heddle_engine { HEDDLE_ENGINE_SIMD, HEDDLE_ENGINE_REFERENCE };

enum heddle_launch_flag {
    HEDDLE_LAUNCH_ROUND_TEAMS = 1, /* round generic-mode teams down to whole warps, as LLVM's runtime does */
    HEDDLE_LAUNCH_FLUSH_SUBNORMALS = 2,
    HEDDLE_LAUNCH_COOPERATIVE = 4,      /* all blocks may be resident at once, however many there are */
    HEDDLE_LAUNCH_CONTAINS_CRASHES = 8, /* a crash fails the launch, and does not end the process */
};

struct heddle_child_launch;
struct heddle_launcher;
struct heddle_screen;
struct heddle_services;

/* One running block. Nothing in it changes while the block runs. */
struct heddle_block {
    const struct heddle_services *services;
    const uint64_t *arguments; /* one slot for each kernel parameter, the hidden first one included */
    char *globals;             /* the module's variables on this device */
    void *launch_scratch;      /* HEDDLE_LAUNCH_SCRATCH_BYTES that all blocks share, zero at the launch */
    uint32_t id[3];
    uint32_t size[3]; /* threads; size[0] includes the descriptor's extra_threads */
    uint32_t grid[3];
    uint32_t dynamic_shared_bytes;
    uint32_t flags; /* heddle_launch_flag bits */
    int32_t device_number;
    int32_t device_count;
    uint32_t teams_limit;             /* OpenMP's nteams-var */
    struct heddle_range range;        /* unless the kernel is compiled for none */
    uint32_t warp_size;               /* the descriptor's */
    struct heddle_launcher *launcher; /* null unless the kernel is CUDA's */
    struct heddle_screen *screen;     /* null unless the checker screens the launch */
    uint32_t most_workers;            /* or 0; only the runtime reads it */
    uint64_t *counters;               /* the worker's own, one for each of the descriptor's counter_ids */
};

/* On the SIMD engine one call runs the whole block, and `number` more that follow it in x. On the reference
 * engine one call runs the thread with that number, counted x first. `shared` has shared_bytes and then the
 * dynamic shared memory. */
typedef void heddle_kernel_entry(const struct heddle_block *block, char *shared, char *frame,
                                 uint32_t number);

struct heddle_kernel_descriptor {
    heddle_kernel_entry *run;
    const char *fallback_reason; /* why the SIMD engine was not used although it was allowed; else null */
    const char *explanation;     /* indented lines on how it was vectorized */
    uint64_t shared_bytes;       /* all static shared memory, the device library's too */
    uint64_t user_shared_bytes;  /* the part that counts against the limit */
    uint64_t frame_bytes;        /* private memory of a whole block on the SIMD engine */
    uint64_t stack_bytes;        /* fixed-size locals of one call of `run`, without recursion and spills */
    uint32_t engine;             /* heddle_engine */
    uint32_t extra_threads;      /* the warp of a generic-mode main thread, to add to size[0] */
    uint64_t most_extra_blocks;  /* that one call of `run` can take */
    uint64_t warp_size;          /* that it is compiled for: at most HEDDLE_MAX_LANES */
    /* The sum of the numbers of lanes, each a power of two, that might be faster and give the same results.
     */
    uint32_t other_lanes;
    uint32_t blocks_never_wait;  /* for each other, so they may start in any order */
    const uint64_t *counter_ids; /* as abi/counts.h has them */
    uint64_t counter_count;
    const char *const *counted_lines; /* for `heddle profile --gpu`: each is "PATH:LINE" */
    uint64_t counted_line_count;
};

/* In a site's number: the language promises that the lanes of a warp meet again, however long some take. */
#define HEDDLE_SITE_ALWAYS_CONVERGES (UINT32_C(1) << 31)

enum heddle_fiber_state { HEDDLE_FIBER_SUSPENDED, HEDDLE_FIBER_RETURNED, HEDDLE_FIBER_EXITED };

/* What a kernel may ask of the host. Each takes the block that `run` was given. */
struct heddle_services {
    /* Ends the launch with an error and does not return. `where` is "file:line", or null if unknown. */
    void (*fail)(const struct heddle_block *block, const char *what, const char *where);
    /* printf whose arguments, already promoted, lie one after another, each at its natural alignment. */
    int32_t (*print)(const struct heddle_block *block, uint32_t is_error, const char *format,
                     const void *arguments);
    /* The device heap. It outlives the launch; null means that it is exhausted. */
    void *(*allocate)(const struct heddle_block *block, uint64_t bytes, uint64_t alignment);
    void (*release)(const struct heddle_block *block, void *memory);
    uint64_t (*nanoseconds)(const struct heddle_block *block);
    /* The thread knows that it waits for another one. */
    void (*yield)(const struct heddle_block *block);

    /* The next four exist on the reference engine only, and act on the calling thread. Threads that have
     * exited, and lanes past the end of the block, never hold any of them up. */

    /* Waits at barrier `id` for `threads` threads, counted in whole warps, or for the whole block if that is
     * 0. A warp has arrived once all its lanes have, at whichever call. */
    void (*barrier)(const struct heddle_block *block, uint32_t id, uint32_t threads);
    /* What the kernels in bundles of format 1 call in place of the three with masks of 64 bits. */
    uint32_t (*shuffle_32)(const struct heddle_block *block, uint32_t mask, uint32_t value,
                           uint32_t source_lane);
    uint32_t (*ballot_32)(const struct heddle_block *block, uint32_t mask, uint32_t vote);
    uint32_t (*active_mask_32)(const struct heddle_block *block, uint32_t site);

    /* The thread looks at memory that others may write. One that does so often may be waiting for them. */
    void (*poll)(const struct heddle_block *block);
    void (*exit_thread)(const struct heddle_block *block);

    /* The reference engine's warp operations. */

    /* Both wait for the lanes in `mask`. A shuffle from a lane that does not take part gives `value`. */
    uint32_t (*shuffle)(const struct heddle_block *block, uint64_t mask, uint32_t value,
                        uint32_t source_lane);
    uint64_t (*ballot)(const struct heddle_block *block, uint64_t mask, uint32_t vote);
    /* Waits until no lane of the warp can run on, and returns the lanes that wait at this `site`. Sites are
     * numbered in program order, and the lowest goes first so that lanes that lag can catch up. */
    uint64_t (*active_mask)(const struct heddle_block *block, uint32_t site);

    /* The rest is the SIMD engine's. */

    /* Takes note of lanes that stop, and returns at once. */
    void (*park)(const struct heddle_block *block, const struct heddle_parking *parking);
    /* For when no lane of the block runs. Waits until some parked lanes can go on and says which, or returns
     * 0 if none is parked. A lane that is not parked then holds up no warp operation. */
    uint32_t (*unpark)(const struct heddle_block *block, struct heddle_parking *parking);
    /* Runs `function` on a stack of its own until it returns, exits, polls or yields, and gives the
     * heddle_fiber_state. `fiber` is null at the start, and is passed again to go on after a suspension. */
    uint32_t (*run_on_fiber)(const struct heddle_block *block, void **fiber, heddle_kernel_entry *function,
                             char *shared, char *frame, uint32_t number);
    /* The top of HEDDLE_THREAD_STACK_BYTES that are this thread's until the block ends. */
    char *(*thread_stack)(const struct heddle_block *block, uint32_t thread);

    /* Both engines hand this to the block's launcher. */
    uint32_t (*launch_child)(const struct heddle_block *block, const struct heddle_child_launch *child);

    /* The reference engine's. It waits as active_mask does, and then counts what those lanes do together.
     * `what` is a heddle_warp_action, and `line` an index of counted_lines, or any larger number. */
    void (*count_warp)(const struct heddle_block *block, uint32_t site, uint32_t line, uint32_t what,
                       const char *address, uint32_t bytes);
};

#endif
