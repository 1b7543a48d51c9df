/* What the files of this folder share while they write a region's vector code.
 *
 * Code only runs with at least one active lane, so what is uniform needs no mask. An inactive lane may hold
 * anything, poison included, and never stores or traps. If it loads, then what an active one does.
 *
 * The files are in layers, and each calls only those of earlier ones:
 *
 *     vectors
 *     lanes
 *     seeds, reshape, warp
 *     lane_loop, slots
 *     pure_calls, linear, atomics, access, markers, parking, screening
 *     arithmetic, records, gathers, prefetch, calls
 *     memory
 *     control
 *     driver */
#ifndef HEDDLE_COMPILER_SIMD_EMIT_EMITTER_H
#define HEDDLE_COMPILER_SIMD_EMIT_EMITTER_H

#include "compiler/simd/frame.h"
#include "compiler/simd/plan.h"
#include "compiler/simd/primitives.h"
#include "compiler/support/call_graph.h"

/* One value of the thread's code, in all lanes. */
struct lanes {
    struct shape shape;
    LLVMTypeRef type;
    /* Of wide_type(type). A linear value has none until one is asked for, in the block `vector_home`. */
    LLVMValueRef vector;
    LLVMBasicBlockRef vector_home;
    LLVMValueRef guard;
    LLVMValueRef fallback; /* if not null, the vector for where the guard fails */
    /* Of `type`, but an integer with a stride has 64-bit bases. Only a narrow one has two distinct views. */
    LLVMValueRef bases[VIEW_COUNT][MAX_SEGMENTS];
};

enum { MAX_PARTS = 2 + VIEW_COUNT * MAX_SEGMENTS };

/* Memory for a struct lanes of one shape, with an address for each of its parts. */
struct lanes_variable {
    struct shape shape;
    LLVMTypeRef type;
    LLVMValueRef parts[MAX_PARTS];
};

struct driver;

/* All but `live_lanes` are variables, and all are null in a region without sites. */
struct parking {
    LLVMValueRef record;       /* a struct heddle_parking */
    LLVMValueRef has_parked;   /* whether any lane of the block is */
    LLVMValueRef parked_lanes; /* of the vector that is running */
    LLVMValueRef live_lanes;   /* of that vector: all that may yet come to a warp operation */
    struct {
        int key;
        struct turn_counter {
            LLVMValueRef variable;
            int outer; /* as in struct wait_loop */
        } value;
    } *turns; /* of each loop that could wait */
};

struct emitter {
    struct compilation *compilation;
    LLVMBuilderRef builder;
    LLVMValueRef function;
    const struct geometry *geometry;
    const struct plan *plan;
    struct driver *driver;
    struct slot *slots;
    struct parking parking;
    struct frame *frame;
    LLVMTypeRef i1, i8, i32, i64;
    LLVMTypeRef lane_set; /* i32, or i64 if it takes that to have a bit for each lane */
    /* Of the vector that is running. */
    LLVMValueRef vector_number, first_column, first_row, extra_block;
    bool is_resuming; /* other lanes of it may have ended the phase already */
    /* Where a function that is called lane by lane reads its thread's number; null if none does. */
    LLVMValueRef thread_word;
    const struct analysis *analysis;
    LLVMValueRef mask;
    struct {
        LLVMValueRef key;
        struct lanes value;
    } *values;
    /* arithmetic.h's. A guarded value gets its vector only when one is asked for, which is from a lower
     * layer. */
    LLVMValueRef (*widen)(struct emitter *e, LLVMValueRef instruction);
    struct scratch *scratch;
    function_set gathered; /* the loads of this phase that have been made, in groups */
    int unrolled_accesses;
    LLVMValueRef *deferred_stores; /* to fields of one struct, which are all made at the last of them */
};

#endif
