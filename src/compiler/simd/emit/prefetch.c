/* The hardware's prefetchers follow neighbouring lines. They lose a loop that jumps far in each turn, as a
 * grid-stride loop does, and the rows of a tile. Such an access remembers its last address, and asks for what
 * lies a few such steps ahead. A wrong guess costs nothing but time. */
#include "compiler/simd/emit/prefetch.h"

#include <stdlib.h>

#include "compiler/simd/emit/lanes.h"
#include "compiler/simd/emit/vectors.h"

enum {
    LINE_BYTES = 64,
    FAR_STEP = 128, /* in elements */
    TURNS_AHEAD = 8,
    TILES_AHEAD = 2,
    MAX_STEPS = 6,
    INTO_ALL_CACHES = 3,
    DATA = 1,
};

static bool has_far_step(const struct graph *graph, int header, LLVMValueRef phi)
{
    for (unsigned i = 0; i < LLVMCountIncoming(phi); i++) {
        LLVMValueRef next = LLVMGetIncomingValue(phi, i);
        if (!loop_contains(graph, header, node_of_block(graph, LLVMGetIncomingBlock(phi, i))) ||
            !LLVMIsAInstruction(next))
            continue;
        LLVMOpcode opcode = LLVMGetInstructionOpcode(next);
        if (opcode != LLVMAdd && opcode != LLVMSub && opcode != LLVMGetElementPtr)
            return false;
        LLVMValueRef step = LLVMIsAConstantInt(LLVMGetOperand(next, LLVMGetNumOperands(next) - 1));
        return !step || llabs(LLVMConstIntGetSExtValue(step)) > FAR_STEP;
    }
    return false;
}

/* `is_scaled` says that a factor which is only known at run time lies between the value and the address. */
static bool jumps_far(const struct graph *graph, int header, LLVMValueRef value, bool is_scaled, int steps)
{
    if (steps == 0 || !LLVMIsAInstruction(value) || !loop_contains(graph, header, node_of(graph, value)))
        return false;
    if (LLVMIsAPHINode(value))
        return node_of(graph, value) == header && (is_scaled || has_far_step(graph, header, value));
    if (!is_pure(value))
        return false;
    is_scaled |= LLVMGetInstructionOpcode(value) == LLVMMul && !LLVMIsAConstantInt(LLVMGetOperand(value, 1));
    for (int i = 0; i < LLVMGetNumOperands(value); i++)
        if (jumps_far(graph, header, LLVMGetOperand(value, i), is_scaled, steps - 1))
            return true;
    return false;
}

/* 0 if the access needs no help. */
static int steps_ahead(const struct access *access)
{
    const struct emitter *e = access->e;
    const struct graph *graph = &e->analysis->schedule.graph;
    LLVMValueRef address = address_of(access->instruction);
    int loop = graph->nodes[node_of(graph, access->instruction)].loop;
    if (points_to_shared_memory(address) || points_into_frame(address))
        return 0;
    if (loop != NO_NODE)
        return jumps_far(graph, loop, address, false, MAX_STEPS) ? TURNS_AHEAD : 0;
    return e->geometry->rows > 1 && !e->geometry->spans_blocks ? TILES_AHEAD : 0;
}

void prefetch_ahead(const struct access *access)
{
    struct emitter *e = access->e;
    LLVMBuilderRef builder = e->builder;
    int ahead = steps_ahead(access);
    if (ahead == 0)
        return;
    /* The frame lasts from one block to the next. */
    uint64_t offset = frame_reserve(e->frame, sizeof(uint64_t) * e->geometry->vectors, sizeof(uint64_t));
    LLVMValueRef memory = LLVMBuildInBoundsGEP2(builder, e->i64, build_frame_address(builder, offset),
                                                &e->vector_number, 1, "");
    LLVMValueRef here = LLVMBuildPtrToInt(builder, base_of(&access->address, VIEW_SIGNED, 0), e->i64, "");
    LLVMValueRef step = LLVMBuildSub(builder, here, LLVMBuildLoad2(builder, e->i64, memory, ""), "");
    LLVMBuildStore(builder, here, memory);
    LLVMValueRef lead = LLVMBuildMul(builder, step, const_i64(e, ahead), "");
    for (unsigned segment = 0; segment < base_count(e, access->address.shape); segment++) {
        LLVMValueRef start =
            LLVMBuildGEP2(builder, e->i8, base_of(&access->address, VIEW_SIGNED, segment), &lead, 1, "");
        for (int64_t done = 0; done < access->bytes * e->geometry->segment_lanes; done += LINE_BYTES) {
            LLVMValueRef arguments[] = {
                LLVMBuildGEP2(builder, e->i8, start, &(LLVMValueRef){const_i64(e, done)}, 1, ""),
                const_i32(e, 0), const_i32(e, INTO_ALL_CACHES), const_i32(e, DATA)};
            build_intrinsic(e, "llvm.prefetch", &(LLVMTypeRef){LLVMTypeOf(start)}, 1, arguments,
                            COUNT_OF(arguments));
        }
    }
}
