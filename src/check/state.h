/* The launch that is running, its blocks and their threads. */
#ifndef HEDDLE_CHECK_STATE_H
#define HEDDLE_CHECK_STATE_H

#include "abi/kernel.h"
#include "check/host/commands.h"
#include "check/kinds.h"
#include "check/objects.h"

enum { KEPT_CALLS = 24 };

struct checked_thread {
    struct checked_block *block;
    uint32_t number;
    bool is_live;
    const char *stack_top;

    /* Events of order.c; 0 for none. */
    uint32_t known;    /* it follows all that this one does */
    uint32_t fence;    /* its latest */
    bool is_at_fence;  /* it has written nothing since */
    uint32_t acquired; /* the release that it has seen last */
    uint32_t barrier;  /* the latest that it has passed, and the warps that were there */
    uint64_t barrier_warps;

    const struct heddle_site *site; /* of its latest operation that may wait, or allocate */
    uint64_t barrier_path;          /* the hash of the calls to its barrier, if others have to share them */
    bool is_at_aligned_barrier;
    bool may_diverge;
    struct object *locals;   /* newest first */
    struct strands *strands; /* null until it has any */
    uint32_t released_at;    /* the time of its latest fence or release */

    uint64_t path;  /* the hash of its calls */
    uint32_t depth; /* which may be more than are kept */
    const struct heddle_site *calls[KEPT_CALLS];
};

struct checked_block {
    uint64_t number;
    uint32_t began, whole_barrier; /* times */
    uint32_t distribute_began, iteration_began, released_at;
    bool is_broken; /* its barriers have gone wrong, so more reports would only mislead */
    bool has_work_to_flush;
    struct object *shared;
    struct checked_block *next; /* among all that the launch has made */
    bool is_in_use;
    struct checked_thread threads[];
};

struct checker {
    struct checked_thread *thread; /* that runs; null on the host */
    uint32_t now, launch_start;
    unsigned wanted; /* a bit for each bug_kind */
    struct check_launch launch;
    _Atomic bool is_in_launch;
    /* Of the launch's command, for the workers that screen it. */
    struct stamp stamp;
    struct vector_clock present;
    const char *code_start, *code_end;
    const char *events_path;
    bool watches_writes; /* for progress.c */
    /* Of the launch: it has had a fence or a release, has read an atomic that another kernel has written, and
     * has printed or the like. */
    bool has_released, has_acquired, has_other_effects;
    /* What front ends have said. */
    bool shares_host_memory, keeps_used_memory;
    enum heddle_language language;
    bool shuffles;
    uint64_t seed;
};

extern struct checker checker;

static inline bool is_wanted(enum bug_kind kind)
{
    return checker.wanted >> kind & 1;
}

static inline uint32_t warp_of(uint32_t thread)
{
    return thread >> __builtin_ctz(checker.launch.warp_size);
}

static inline uint32_t lane_of(uint32_t thread)
{
    return thread & (checker.launch.warp_size - 1);
}

static inline uint64_t scrambled(uint64_t bits)
{
    bits *= UINT64_C(0x9e3779b97f4a7c15);
    bits = (bits ^ bits >> 32) * UINT64_C(0xd6e8feb86659fd93);
    return bits ^ bits >> 32;
}

double seconds_now(void);

/* A container with a block's variables as its parts. */
struct object *create_shared_memory(void);

/* The innermost of the site and the thread's calls that has a line of the program's own. */
const struct heddle_site *own_site(const struct checked_thread *thread, const struct heddle_site *site);
#endif
