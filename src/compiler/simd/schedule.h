/* The order in which a vector visits a function's blocks, after Moll and Hack's "Partial Control-Flow
 * Linearization" (PLDI 2018). The graph must be reducible, with simplified loops and two-way branches.
 *
 * Where lanes part, the vector goes to the earlier block and the later one becomes pending. It always goes on
 * to the earliest block where lanes may wait, so uniform branches stay branches. Pending sets are kept for
 * each loop on its own; lanes that leave a divergent loop wait until it has ended for all. */
#ifndef HEDDLE_COMPILER_SIMD_SCHEDULE_H
#define HEDDLE_COMPILER_SIMD_SCHEDULE_H

#include <limits.h>

#include "compiler/ir/graph.h"

/* The place after the last block of a loop's iteration, or of the function. */
enum { LOOP_END = INT_MAX };

struct stop {
    int node; /* or LOOP_END */
    int loop; /* whose end that is */
};

struct visit {
    bool branch_diverges; /* the input: the branch's condition is not uniform */
    bool ends_in_failure; /* no path returns, so one lane that gets here is enough and the others are dropped
                           */
    bool joins_lanes;     /* lanes arrive by different edges, or in different iterations */
    int *pending;         /* ascending; for a header, that of the loop around it */
    struct stop next[2];  /* for each successor, or just one if the lanes part or return */
    struct stop skip;     /* where to go if no lane is here, which only happens with something pending */
    /* For headers only: */
    bool loop_diverges;
    struct stop after_loop;
};

struct schedule {
    struct graph graph;
    struct visit *visits;
};

struct schedule schedule_of(LLVMValueRef function);
void schedule_free(struct schedule *schedule);

/* Takes newly divergent branches into account. Returns whether anything changed. */
bool update_schedule(struct schedule *schedule);

/* Whether the lanes of one vector take both edges of the node's branch. */
bool lanes_part_at(const struct schedule *schedule, int node);

/* Whether lanes of the node's loop, or of the function, may be waiting elsewhere while it runs. */
bool may_lack_lanes(const struct schedule *schedule, int node);

/* An array of flags: the nodes that lanes waiting elsewhere while `node` runs can reach, without a back edge.
 */
bool *reach_of_waiting_lanes(const struct schedule *schedule, int node);

#endif
