/* All that screening remembers of a cell of memory is one word. It has the kinds of access that there have
 * been at three levels: in the launch, in one block since a barrier, and in one warp since it last met. It
 * names the block, the warp and the lane for as long as there has been only one. */
#ifndef HEDDLE_CHECK_SCREEN_TAGS_H
#define HEDDLE_CHECK_SCREEN_TAGS_H

#include "abi/check.h"

typedef uint64_t tag;

enum access_kind {
    KIND_READ = 1,
    KIND_WRITE = 2,
    KIND_ATOMIC_READ = 4,
    KIND_ATOMIC_WRITE = 8,
    ALL_KINDS = 15
};
enum { WRITING_KINDS = KIND_WRITE | KIND_ATOMIC_WRITE };

enum {
    /* Where the fields are. The time is that of the latest access, and so tells the block. */
    TAG_WARP_KINDS = 0,
    TAG_BLOCK_KINDS = 4,
    TAG_LAUNCH_KINDS = 8,
    TAG_LANE = 12,
    TAG_WARP = 19,
    TAG_TIME = 25,

    MANY_LANES = (1 << (TAG_WARP - TAG_LANE)) - 1,
    MANY_WARPS = (1 << (TAG_TIME - TAG_WARP)) - 1,
    MANY_BLOCKS = 1, /* as a time */
    WORKER_TIME_BITS = 31,
};

static inline unsigned launch_kinds(tag word)
{
    return word >> TAG_LAUNCH_KINDS & ALL_KINDS;
}

/* A loose read counts as a plain one, which is the stricter. */
static inline unsigned kinds_of(unsigned flags)
{
    bool writes = flags & HEDDLE_WRITES, is_atomic = flags & HEDDLE_MEETS_ATOMICS;
    if (!writes)
        return is_atomic && !(flags & HEDDLE_IS_LOOSE) ? KIND_ATOMIC_READ : KIND_READ;
    return is_atomic ? KIND_ATOMIC_WRITE | (flags & HEDDLE_READS ? KIND_ATOMIC_READ : 0) : KIND_WRITE;
}

static inline unsigned rivals_of(unsigned kinds)
{
    if (kinds & KIND_WRITE)
        return ALL_KINDS;
    return KIND_WRITE | (kinds & KIND_READ ? KIND_ATOMIC_WRITE : 0) |
           (kinds & KIND_ATOMIC_WRITE ? KIND_READ : 0);
}

#endif
