/* The places in a phase where lanes may be parked: at the back edge of a loop that could wait, at a warp
 * operation that lacks lanes, at a barrier with a count, and where lanes wait for those that lag. */
#ifndef HEDDLE_COMPILER_SIMD_SITES_H
#define HEDDLE_COMPILER_SIMD_SITES_H

#include "compiler/simd/analysis.h"
#include "compiler/simd/wait_loops.h"

/* Stands for a barrier, with its operands, that parks its lanes and does not end a phase. */
#define COUNTED_BARRIER "heddle.counted_barrier"

struct site {
    enum heddle_parking_reason reason;
    int phase;
    uint32_t number;        /* in its phase */
    uint64_t awaited_sites; /* of heddle_site_bit */
    struct wait_loop loop;  /* whose back edge it is on, if any */
    /* Until the phase is made resumable: the operation that parks, or else the one that lanes converge for.
     */
    LLVMValueRef instruction;
    int *slots; /* afterwards: where its live values go */
};

static inline bool is_back_edge(const struct site *site)
{
    return site->reason <= HEDDLE_PARKED_WORKING;
}

static inline bool is_convergence(const struct site *site)
{
    return site->reason >= HEDDLE_PARKED_TO_REGROUP;
}

/* Before the region is split into phases. */
void separate_counted_barriers(struct compilation *compilation, LLVMValueRef region);

/* Whether some lanes of a vector might be parked at this instruction of a region that has not been split. */
bool might_park(LLVMValueRef instruction);

/* Flags the operations that can park. `starts_apart` says that lanes of one warp may run different phases at
 * once. Returns whether any is new. */
bool flag_parking_operations(const struct analysis *analysis, bool starts_apart);
bool is_parking_operation(LLVMValueRef instruction);

/* An array, in program order: the flagged operations, and the places where lanes have to converge after them.
 */
struct site *list_sites(const struct compilation *compilation, const struct graph *graph, int phase);

#endif
