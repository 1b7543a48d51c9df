/* The table of primitives: the calls that are left when a kernel has been linked with the device library, and
 * that the engines implement. device/cpu/primitives.h declares them for the library, and says what each
 * means.
 *
 * A new primitive needs a row here. If it is a service, that is all: both engines then call the runtime, the
 * SIMD engine once for each lane. Any other needs its lowering in cpu/bind_primitives.c. The SIMD engine
 * emits those between lanes itself, in simd/emit/warp.c, and a GPU has its own instructions for them all. */
#ifndef HEDDLE_COMPILER_SUPPORT_PRIMITIVES_H
#define HEDDLE_COMPILER_SUPPORT_PRIMITIVES_H

#include "compiler/ir/ir.h"

enum primitive_trait {
    /* It touches no memory, and its result never changes while a thread runs. Any other may read and write
     * all memory. */
    IS_QUERY = 1 << 0,
    DIFFERS_BY_THREAD = 1 << 1,

    /* These make it convergent: it matters which threads come to it together. */
    IS_BARRIER = 1 << 2,
    IS_EXCHANGE = 1 << 3, /* it waits for the lanes in its mask, which is its first operand */
    SEES_LANES = 1 << 4,  /* it tells which lanes run together */
    OPENS_REGION = 1 << 5,
    IS_CONVERGENT = IS_BARRIER | IS_EXCHANGE | SEES_LANES | OPENS_REGION,

    OBSERVES_THREADS = 1 << 6, /* a loop that has it may be waiting */
    USES_HEAP = 1 << 7,
};

/* What the optimizer may assume of a result. */
enum primitive_range {
    ANY_RESULT,
    RESULT_IS_SIZE,
    RESULT_IS_THREAD,
    RESULT_IS_LANE,
    RESULT_IS_MASK,
    RESULT_IS_NOT_NEGATIVE
};

/* clang-format off */
/* Each row has the constant, the name after "__heddle_", the traits, the range and the lowering. That is
 * SERVICE(the field of struct heddle_services), or BOUND if the compiler has code for it. */
#define PRIMITIVES(X) \
    X(BLOCK_WORD,       block_word,       IS_QUERY,                     RESULT_IS_NOT_NEGATIVE, BOUND) \
    X(BLOCK_LONG,       block_long,       IS_QUERY,                     ANY_RESULT,       BOUND) \
    X(BLOCK_POINTER,    block_pointer,    IS_QUERY,                     ANY_RESULT,       BOUND) \
    X(BLOCK_SIZE,       block_size,       IS_QUERY,                     RESULT_IS_SIZE,   BOUND) \
    X(THREAD_ID,        thread_id,        IS_QUERY | DIFFERS_BY_THREAD, RESULT_IS_THREAD, BOUND) \
    X(THREAD_INDEX,     thread_index,     IS_QUERY | DIFFERS_BY_THREAD, RESULT_IS_THREAD, BOUND) \
    X(LANE,             lane,             IS_QUERY | DIFFERS_BY_THREAD, RESULT_IS_LANE,   BOUND) \
    /* Addresses that only the entry knows. */ \
    X(BLOCK,            block,            0,                            ANY_RESULT, BOUND) \
    X(SHARED,           shared,           0,                            ANY_RESULT, BOUND) \
    X(FRAME,            frame,            0,                            ANY_RESULT, BOUND) \
    X(FRAME_BYTES,      frame_bytes,      0,                            ANY_RESULT, BOUND) \
    X(STACK_TOP,        stack_top,        0,                            ANY_RESULT, BOUND) \
    X(STACK_BOTTOM,     stack_bottom,     0,                            ANY_RESULT, BOUND) \
    X(THREAD_STACK_TOP, thread_stack_top, 0,                            ANY_RESULT, BOUND) \
    X(TASK_STATE,       task_state,       0,                            ANY_RESULT, BOUND) \
    /* Operations between threads. */ \
    X(BARRIER,          barrier,          IS_BARRIER,                   ANY_RESULT, SERVICE(barrier)) \
    X(ALIGNED_BARRIER,  aligned_barrier,  IS_BARRIER,                   ANY_RESULT, SERVICE(barrier)) \
    X(SHUFFLE,          shuffle,          IS_EXCHANGE,                  ANY_RESULT, SERVICE(shuffle)) \
    X(BALLOT,           ballot,           IS_EXCHANGE,                  RESULT_IS_MASK, SERVICE(ballot)) \
    X(ACTIVE_MASK,      active_mask,      SEES_LANES,                   RESULT_IS_MASK, SERVICE(active_mask)) \
    X(YIELD,            yield,            OBSERVES_THREADS,             ANY_RESULT, SERVICE(yield)) \
    X(REGION_THREADS,   region_threads,   OPENS_REGION,                 ANY_RESULT, BOUND) \
    /* Other services. */ \
    X(FAIL,             fail,             0,                            ANY_RESULT, SERVICE(fail)) \
    X(PRINT,            print,            0,                            ANY_RESULT, SERVICE(print)) \
    X(ALLOCATE,         allocate,         USES_HEAP,                    ANY_RESULT, SERVICE(allocate)) \
    X(RELEASE,          release,          USES_HEAP,                    ANY_RESULT, SERVICE(release)) \
    X(NANOSECONDS,      nanoseconds,      0,                            ANY_RESULT, SERVICE(nanoseconds)) \
    X(EXIT_THREAD,      exit_thread,      0,                            ANY_RESULT, SERVICE(exit_thread)) \
    X(LAUNCH_CHILD,     launch_child,     0,                            ANY_RESULT, SERVICE(launch_child)) \
    /* Services that only the compiler calls. */ \
    X(POLL,             poll,             0,                            ANY_RESULT, SERVICE(poll)) \
    X(COUNT_WARP,       count_warp,       SEES_LANES,                   ANY_RESULT, SERVICE(count_warp)) \
    X(PARK,             park,             0,                            ANY_RESULT, SERVICE(park)) \
    X(UNPARK,           unpark,           0,                            ANY_RESULT, SERVICE(unpark)) \
    X(RUN_ON_FIBER,     run_on_fiber,     0,                            ANY_RESULT, SERVICE(run_on_fiber)) \
    X(THREAD_STACK,     thread_stack,     0,                            ANY_RESULT, SERVICE(thread_stack))
/* clang-format on */

#define PRIMITIVE_CONSTANT(constant, ...) PRIMITIVE_##constant,
enum primitive { PRIMITIVES(PRIMITIVE_CONSTANT) PRIMITIVE_COUNT };

struct primitive_row {
    const char *name;
    unsigned traits;
    enum primitive_range range;
    bool is_service;
    size_t service; /* its offset */
};

extern const struct primitive_row primitives[PRIMITIVE_COUNT];

static inline const char *primitive_name(enum primitive primitive)
{
    return primitives[primitive].name;
}

/* Both take any value. The second asks for any one of the traits. */
bool calls_primitive(LLVMValueRef value, enum primitive primitive);
bool calls_primitive_that(LLVMValueRef value, unsigned traits);

/* 0 for a function that is no primitive. */
unsigned traits_of(LLVMValueRef function);

#endif
