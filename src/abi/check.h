/* What an instrumented kernel and the checker know of each other. Such kernels live only in the cache. */
#ifndef HEDDLE_ABI_CHECK_H
#define HEDDLE_ABI_CHECK_H

#include <stdint.h>

#define HEDDLE_CHECK_SYMBOL "heddle_check"

enum {
    /* The checker knows one variable at most in each granule of addresses. */
    HEDDLE_GRANULE = 1 << 16,
    /* What belongs to a shared or device variable on each side of it, so that a stray access is seen as one.
     */
    HEDDLE_VARIABLE_MARGIN = 16 * HEDDLE_GRANULE,
};

/* Where the next variable goes. */
static inline uint64_t heddle_spaced_offset(uint64_t end_of_previous)
{
    return (end_of_previous + HEDDLE_GRANULE - 1) / HEDDLE_GRANULE * HEDDLE_GRANULE +
           2 * HEDDLE_VARIABLE_MARGIN;
}

struct heddle_frame {
    const char *function, *file;
    uint64_t line;
    uint64_t is_system; /* its file is a header of the compiler or the system */
};

/* A place in the code, with the calls that were inlined on the way to it. */
struct heddle_site {
    const struct heddle_frame *frames; /* innermost first */
    uint64_t frame_count;
    const struct heddle_frame *own; /* the first that is not the system's, or null */
    uint64_t hash;                  /* a sum over the frames, so it does not depend on what was inlined */
    uint64_t number;
};

enum heddle_access_flag {
    HEDDLE_READS = 1,
    HEDDLE_WRITES = 2,
    HEDDLE_USES = 4,          /* the value that is read matters, and is not just moved */
    HEDDLE_MEETS_ATOMICS = 8, /* it does not race with an atomic access */
    HEDDLE_SYNCHRONIZES = 16, /* it is atomic or volatile */
    HEDDLE_RELEASES = 32,
    HEDDLE_COMPARES = 64,   /* it writes only if it finds `value` */
    HEDDLE_HAS_VALUE = 128, /* it writes `value` */
    /* A volatile store, or a volatile load that decides nothing. Together they pass data, and no flag. */
    HEDDLE_IS_LOOSE = 256,
    HEDDLE_COPIES = 512, /* in screening: it is the source of a copy, which hands on unwritten bytes */
};

/* What the code can tell by itself. */
enum heddle_mistake { HEDDLE_USES_UNWRITTEN_VARIABLE, HEDDLE_LEAVES_MEMBER };

/* Iterations and tasks, which are to be independent even where one thread runs them all. */
enum heddle_strand_event {
    HEDDLE_NO_STRAND,
    HEDDLE_BEGIN_LOOP,
    HEDDLE_NEXT_ITERATION,
    HEDDLE_END_LOOP,
    HEDDLE_BEGIN_SIMD, /* with its safe length, or 0 */
    HEDDLE_NEXT_LANE,
    HEDDLE_END_SIMD,
    HEDDLE_TAKE_CHUNK, /* of a dynamic loop, with whether there was one */
    HEDDLE_BEGIN_DISTRIBUTE,
    HEDDLE_NEXT_DISTRIBUTED,
    HEDDLE_END_DISTRIBUTE,

    /* These two are about the next task to begin. Dependences come as their number and clang's list. */
    HEDDLE_DEPEND,
    HEDDLE_UNDEFERRED,
    HEDDLE_BEGIN_TASK, /* with the address of its record */
    HEDDLE_END_TASK,
    HEDDLE_WAIT_FOR_CHILDREN,
    HEDDLE_WAIT_FOR_DEPENDENCES,
    HEDDLE_BEGIN_GROUP,
    HEDDLE_END_GROUP,
    HEDDLE_IGNORE_TASKS, /* unless the number is 0: up to the next barrier they share more than their code
                            shows */
};

enum heddle_place {
    HEDDLE_AT_OPERATION,       /* a warp operation, a barrier, an allocation or a release comes next */
    HEDDLE_AT_ALIGNED_BARRIER, /* all threads have to be at this very one */
    HEDDLE_AT_DIVERGENT_CALL,  /* the next barrier may be reached from anywhere */
};

/* Those that return an address give the one to use, which is a harmless one in place of a bad one. */
struct heddle_check_hooks {
    void *(*access)(void *address, uint64_t bytes, uint64_t flags, uint64_t value,
                    const struct heddle_site *site);
    /* For an array that only its own function sees. */
    void *(*bounded)(void *address, uint64_t bytes, uint64_t flags, const char *array, uint64_t array_bytes,
                     const char *name, const struct heddle_site *site);
    /* These two do the work as well. */
    void (*copy)(void *destination, const void *source, uint64_t bytes, const struct heddle_site *site);
    void (*fill)(void *destination, uint64_t value, uint64_t bytes, const struct heddle_site *site);
    /* A variable whose address gets around. A team's starts unwritten. */
    void *(*local)(uint64_t bytes, uint64_t alignment, uint64_t is_teams, const char *name,
                   const struct heddle_site *site);
    void (*drop_locals)(uint64_t count, const struct heddle_site *site);
    uint64_t (*is_local)(const void *address, const struct heddle_site *site);
    void (*fence)(const struct heddle_site *site);
    void (*at)(uint64_t place, const struct heddle_site *site);
    /* Around each call that is not inlined. */
    void (*enter)(const struct heddle_site *site);
    void (*leave)(const struct heddle_site *site);
    /* With warps of 64: a set of lanes is cut to 32 bits, or a constant of that size is shifted to the left.
     */
    void (*cut_mask)(uint64_t lanes, const struct heddle_site *site);
    void (*shift_word)(uint64_t amount, const struct heddle_site *site);
    /* `name` may be null. */
    void (*mistake)(uint64_t is_made, uint64_t mistake, const char *name, const struct heddle_site *site);
    void (*strand)(uint64_t event, uint64_t number, const void *address, const struct heddle_site *site);
};

struct heddle_shared_variable {
    const char *name; /* null for the device library's, which are not checked */
    uint64_t offset, bytes;
};

struct heddle_check_descriptor {
    struct heddle_check_hooks *hooks; /* for the runtime to fill in */
    const struct heddle_site *const *sites;
    const struct heddle_shared_variable *shared;
    uint64_t shared_count;
    uint64_t screened_sites, screened_locals; /* code for screening has these in place of the first two */
};

#endif
