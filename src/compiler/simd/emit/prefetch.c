/* The hardware's prefetchers follow neighbouring lines. They lose a loop that jumps far in each turn, as a
 * grid-stride loop does, and the rows of a tile. Such an access remembers its last address, and asks for what
 * lies a few such steps ahead. A wrong guess costs nothing but time. */
#include "compiler/simd/emit/prefetch.h"

#include <stdlib.h>

#include "compiler/simd/emit/lanes.h"
#include "compiler/simd/emit/vectors.h"

enum {
    LINE_BYTES = 64,
    /* In elements. Those of an access that is not contiguous are records of several words. */
    FAR_STEP = 128,
    FAR_STEP_OF_RECORDS = 16,
    LANES_PER_PROBE = 8,
    LINES_TO_THE_SIDE = 2,
    TURNS_AHEAD = 8,
    TILES_AHEAD = 2,
    MAX_STEPS = 6,
    INTO_ALL_CACHES = 3,
    DATA = 1,
};

struct walk {
    const struct graph *graph;
    int header;
    int64_t far_step;
};

static bool has_far_step(const struct walk *walk, LLVMValueRef phi)
{
    for (unsigned i = 0; i < LLVMCountIncoming(phi); i++) {
        LLVMValueRef next = LLVMGetIncomingValue(phi, i);
        if (!loop_contains(walk->graph, walk->header,
                           node_of_block(walk->graph, LLVMGetIncomingBlock(phi, i))) ||
            !LLVMIsAInstruction(next))
            continue;
        LLVMOpcode opcode = LLVMGetInstructionOpcode(next);
        if (opcode != LLVMAdd && opcode != LLVMSub && opcode != LLVMGetElementPtr)
            return false;
        LLVMValueRef step = LLVMIsAConstantInt(LLVMGetOperand(next, LLVMGetNumOperands(next) - 1));
        return !step || llabs(LLVMConstIntGetSExtValue(step)) > walk->far_step;
    }
    return false;
}

/* `is_scaled` says that a factor which is only known at run time lies between the value and the address. */
static bool jumps_far(const struct walk *walk, LLVMValueRef value, bool is_scaled, int steps)
{
    if (steps == 0 || !LLVMIsAInstruction(value) ||
        !loop_contains(walk->graph, walk->header, node_of(walk->graph, value)))
        return false;
    if (LLVMIsAPHINode(value))
        return node_of(walk->graph, value) == walk->header && (is_scaled || has_far_step(walk, value));
    if (!is_pure(value))
        return false;
    is_scaled |= LLVMGetInstructionOpcode(value) == LLVMMul && !LLVMIsAConstantInt(LLVMGetOperand(value, 1));
    for (int i = 0; i < LLVMGetNumOperands(value); i++)
        if (jumps_far(walk, LLVMGetOperand(value, i), is_scaled, steps - 1))
            return true;
    return false;
}

static bool comes_from_block(LLVMValueRef value, int steps)
{
    if (calls_primitive(value, PRIMITIVE_BLOCK_WORD))
        return true;
    for (int i = 0; steps > 0 && LLVMIsAInstruction(value) && is_pure(value) && i < LLVMGetNumOperands(value);
         i++)
        if (comes_from_block(LLVMGetOperand(value, i), steps - 1))
            return true;
    return false;
}

static int loop_of(const struct access *access)
{
    const struct graph *graph = &access->e->analysis->schedule.graph;
    return graph->nodes[node_of(graph, access->instruction)].loop;
}

/* 0 if the access needs no help. */
static int steps_ahead(const struct access *access, bool is_contiguous)
{
    const struct emitter *e = access->e;
    LLVMValueRef address = address_of(access->instruction);
    struct walk walk = {&e->analysis->schedule.graph, loop_of(access),
                        is_contiguous ? FAR_STEP : FAR_STEP_OF_RECORDS};
    if (points_to_shared_memory(address) || points_into_frame(address) || e->is_resuming)
        return 0;
    /* What all blocks read is in the caches. */
    if (!is_contiguous && !comes_from_block(address, 2 * MAX_STEPS))
        return 0;
    if (walk.header != NO_NODE)
        return jumps_far(&walk, address, false, MAX_STEPS) ? TURNS_AHEAD : 0;
    return e->geometry->rows > 1 && !e->geometry->spans_blocks ? TILES_AHEAD : 0;
}

static void build_prefetch(struct emitter *e, LLVMValueRef address)
{
    LLVMValueRef arguments[] = {address, const_i32(e, 0), const_i32(e, INTO_ALL_CACHES), const_i32(e, DATA)};
    build_intrinsic(e, "llvm.prefetch", &(LLVMTypeRef){LLVMTypeOf(address)}, 1, arguments,
                    COUNT_OF(arguments));
}

/* The bytes from `address` to where the access will be after some more steps like its last. */
static LLVMValueRef build_lead(struct emitter *e, LLVMValueRef address, int steps)
{
    LLVMBuilderRef builder = e->builder;
    /* The frame lasts from one block to the next. */
    uint64_t offset = frame_reserve(e->frame, sizeof(uint64_t) * e->geometry->vectors, sizeof(uint64_t));
    LLVMValueRef memory = LLVMBuildInBoundsGEP2(builder, e->i64, build_frame_address(builder, offset),
                                                &e->vector_number, 1, "");
    LLVMValueRef here = LLVMBuildPtrToInt(builder, address, e->i64, "");
    LLVMValueRef step = LLVMBuildSub(builder, here, LLVMBuildLoad2(builder, e->i64, memory, ""), "");
    LLVMBuildStore(builder, here, memory);
    return LLVMBuildMul(builder, step, const_i64(e, steps), "");
}

void prefetch_ahead(const struct access *access)
{
    struct emitter *e = access->e;
    int ahead = steps_ahead(access, true);
    if (ahead == 0)
        return;
    LLVMValueRef lead = build_lead(e, base_of(&access->address, VIEW_SIGNED, 0), ahead);
    int64_t bytes = access->bytes * e->geometry->segment_lanes;
    for (unsigned segment = 0; segment < base_count(e, access->address.shape); segment++) {
        LLVMValueRef here = base_of(&access->address, VIEW_SIGNED, segment);
        LLVMValueRef start = LLVMBuildGEP2(e->builder, e->i8, here, &lead, 1, "");
        for (int64_t done = 0; done < bytes; done += LINE_BYTES) {
            build_prefetch(e, build_step(e, start, done));
            /* The next vectors will walk down the lines beside these. */
            if (loop_of(access) != NO_NODE)
                build_prefetch(e, build_step(e, here, done + MAX(bytes, LINES_TO_THE_SIDE * LINE_BYTES)));
        }
    }
}

void prefetch_records(const struct access *access)
{
    struct emitter *e = access->e;
    int ahead = steps_ahead(access, false);
    if (ahead == 0)
        return;
    LLVMValueRef address = address_of(access->instruction), lead = NULL;
    LLVMValueRef addresses = e->geometry->lanes > 1 ? vector_of(e, address) : NULL;
    for (unsigned lane = 0; lane < e->geometry->lanes; lane += LANES_PER_PROBE) {
        LLVMValueRef here = addresses ? LLVMBuildFreeze(e->builder, build_member(e, addresses, lane), "")
                                      : scalar_of(e, address);
        lead = lead ? lead : build_lead(e, here, ahead);
        build_prefetch(e, LLVMBuildGEP2(e->builder, e->i8, here, &lead, 1, ""));
    }
}
