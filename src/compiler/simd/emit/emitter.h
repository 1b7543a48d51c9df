/* What the files of this folder share while they write a region's vector code.
 *
 * Code only runs with at least one active lane, so what is uniform needs no mask. An inactive lane may hold
 * anything, poison included, and never loads, stores or traps. */
#ifndef HEDDLE_COMPILER_SIMD_EMIT_EMITTER_H
#define HEDDLE_COMPILER_SIMD_EMIT_EMITTER_H

#include "compiler/simd/frame.h"
#include "compiler/simd/plan.h"
#include "compiler/simd/primitives.h"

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
    struct scratch *scratch;
    LLVMValueRef *deferred_stores; /* to fields of one struct, which are all made at the last of them */
};

/* vectors.c: types, constants and rearrangements. */

/* A vector for a scalar type. An aggregate has each member widened, and a vector becomes such an array. */
LLVMTypeRef wide_type(const struct emitter *e, LLVMTypeRef type);
unsigned member_count(LLVMTypeRef type); /* 0 for a scalar */
LLVMTypeRef member_type(LLVMTypeRef type, unsigned index);

LLVMValueRef build_member(struct emitter *e, LLVMValueRef whole, unsigned index);
LLVMValueRef build_with_member(struct emitter *e, LLVMValueRef whole, unsigned index, LLVMValueRef member);
unsigned lanes_in(LLVMValueRef vector);
unsigned register_bytes(const struct emitter *e);
LLVMValueRef const_i32(const struct emitter *e, int64_t value);
LLVMValueRef const_i64(const struct emitter *e, int64_t value);
LLVMValueRef const_steps(LLVMTypeRef element, unsigned count, int64_t first, int64_t step);
LLVMValueRef build_splat(struct emitter *e, LLVMValueRef scalar, unsigned count);
/* Lanes `first`, `first + step` and so on. Those past the end are zero. */
LLVMValueRef build_slice(struct emitter *e, LLVMValueRef vector, int first, int step, unsigned count);
/* Indices count through `a` and then `b`, or zeros if that is null. */
LLVMValueRef build_shuffle(struct emitter *e, LLVMValueRef a, LLVMValueRef b, const int *indices,
                           unsigned count);
/* Joins a power of two of like vectors or wide aggregates. It overwrites `pieces`. */
LLVMValueRef build_concatenation(struct emitter *e, LLVMValueRef *pieces, unsigned count);
LLVMValueRef build_blend(struct emitter *e, LLVMValueRef condition, LLVMValueRef yes, LLVMValueRef no);
LLVMValueRef build_intrinsic(struct emitter *e, const char *name, LLVMTypeRef *overloads,
                             unsigned overload_count, LLVMValueRef *arguments, unsigned count);
LLVMValueRef build_mask_bits(struct emitter *e, LLVMValueRef mask); /* an i32 */
LLVMValueRef build_mask_from_bits(struct emitter *e, LLVMValueRef bits);
LLVMValueRef build_any(struct emitter *e, LLVMValueRef mask);
LLVMValueRef build_all(struct emitter *e, LLVMValueRef mask);
LLVMValueRef build_active_and(struct emitter *e, LLVMValueRef condition);
LLVMValueRef build_last_active_lane(struct emitter *e);
bool mask_is_full(const struct emitter *e);
LLVMValueRef build_local(struct emitter *e, LLVMTypeRef type);
LLVMBasicBlockRef new_block(struct emitter *e);

/* Two ways to compute one value, or none: begin_likely, the first, begin_unlikely, the second, end_choice. */
struct choice {
    LLVMBasicBlockRef unlikely, join, likely_end;
    LLVMValueRef likely_value;
};
struct choice begin_likely(struct emitter *e, LLVMValueRef condition);
void begin_unlikely(struct emitter *e, struct choice *choice, LLVMValueRef likely_value);
LLVMValueRef end_choice(struct emitter *e, struct choice *choice, LLVMValueRef unlikely_value);

/* lanes.c: the values that have been emitted. */

struct lanes lanes_of(struct emitter *e, LLVMValueRef value);
LLVMValueRef vector_of(struct emitter *e, LLVMValueRef value);
/* Computes a dear value once if its guard fails, and not again for each use. */
void prepare_for_failed_guard(struct emitter *e, LLVMValueRef instruction);
LLVMValueRef scalar_of(struct emitter *e, LLVMValueRef uniform_value);
bool is_uniform_value(const struct emitter *e, LLVMValueRef value);
void define_lanes(struct emitter *e, LLVMValueRef value, struct lanes lanes);
void define_vector(struct emitter *e, LLVMValueRef value, LLVMValueRef vector);
void define_uniform(struct emitter *e, LLVMValueRef value, LLVMValueRef scalar);
unsigned base_count(const struct emitter *e, struct shape shape);
unsigned view_count(const struct lanes *lanes);
LLVMValueRef base_of(const struct lanes *lanes, enum view view, unsigned segment);
LLVMValueRef build_from_bases(struct emitter *e, const struct lanes *lanes);
/* Fills `types` with those of the parts that a variable needs, and returns their number. */
unsigned part_types(const struct emitter *e, struct shape shape, LLVMTypeRef type,
                    LLVMTypeRef types[MAX_PARTS]);
struct lanes_variable new_variable(struct emitter *e, struct shape shape, LLVMTypeRef type);
/* With a mask, the variable must be varying, and the other lanes keep what they have. */
void store_variable(struct emitter *e, const struct lanes_variable *variable, LLVMValueRef value,
                    LLVMValueRef mask);
/* `shape` must cover the value's own. */
struct lanes convert_lanes(struct emitter *e, LLVMValueRef value, struct shape shape);
void store_lanes(struct emitter *e, const struct lanes_variable *variable, struct lanes lanes);
struct lanes load_variable(struct emitter *e, const struct lanes_variable *variable);
void forget_variable(struct emitter *e, const struct lanes_variable *variable);

/* reshape.c */

/* The value's active lanes must have that shape. If it is a guarded one, the guard fails. */
struct lanes lanes_from_vector(struct emitter *e, LLVMValueRef value, struct shape shape);
void emit_linear_guess(struct emitter *e, LLVMValueRef call);

/* slots.c */

LLVMValueRef frame_element(struct emitter *e, uint64_t offset, LLVMTypeRef type, LLVMValueRef index);
void place_slots(struct emitter *e);
void free_slots(struct emitter *e);
struct lanes load_slot(struct emitter *e, int number);
void store_slot(struct emitter *e, int number, LLVMValueRef value);
/* Once all vectors have ended a phase. */
void advance_common_slots(struct emitter *e);

/* parking.c */

void prepare_parking(struct emitter *e);
/* Around each run of a phase that has sites, or of its resumption. Both sets of lanes are i32 values. */
void begin_vector_with_sites(struct emitter *e, int phase, LLVMValueRef live_lanes,
                             LLVMValueRef parked_lanes);
void end_vector_with_sites(struct emitter *e);
/* Emits a call that resumption.h or wait_loops.h describes, or returns false. */
bool emit_parking_marker(struct emitter *e, LLVMValueRef call);
LLVMValueRef build_none_parked(struct emitter *e);
/* Asks the runtime for lanes to go on with. All are i32 values. */
struct unparked {
    LLVMValueRef vector, phase, lanes, still_parked;
};
struct unparked build_unpark(struct emitter *e, LLVMBasicBlockRef none_left);

/* lane_loop.c: what has no vector form runs for one active lane after another. */

/* Gets one lane's operands, and returns its result. */
typedef LLVMValueRef lane_action(struct emitter *e, LLVMValueRef instruction, LLVMValueRef *operands);
LLVMValueRef build_copy(struct emitter *e, LLVMValueRef instruction, LLVMValueRef *operands);
LLVMValueRef build_lane_by_lane(struct emitter *e, LLVMValueRef instruction, lane_action *action);
void emit_lane_by_lane(struct emitter *e, LLVMValueRef instruction, lane_action *action);
void free_scratch(struct emitter *e);

/* linear.c */
void emit_linear(struct emitter *e, LLVMValueRef instruction);
bool emit_seed(struct emitter *e, LLVMValueRef call);
LLVMValueRef build_seed_vector(struct emitter *e, const char *name);

/* arithmetic.c and calls.c: the vector form of an instruction that is_pure. */
LLVMValueRef widen(struct emitter *e, LLVMValueRef instruction);
LLVMValueRef widen_call(struct emitter *e, LLVMValueRef call);
void copy_fast_math(LLVMValueRef from, LLVMValueRef to);
void emit_call(struct emitter *e, LLVMValueRef call);

/* memory.c, atomics.c and warp.c */
void emit_load(struct emitter *e, LLVMValueRef load);
void emit_store(struct emitter *e, LLVMValueRef store);
void emit_atomic_update(struct emitter *e, LLVMValueRef update);
void emit_warp_operation(struct emitter *e, LLVMValueRef call);

/* control.c: runs a phase on the lanes of the current mask, and leaves the builder where they have ended it.
 */
void emit_phase(struct emitter *e, LLVMValueRef phase, const struct analysis *analysis);

/* driver.c: emits a call that phases.h describes, or returns false. */
bool emit_marker(struct emitter *e, LLVMValueRef call);

#endif
