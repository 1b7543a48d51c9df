#include "compiler/simd/geometry.h"

#include <string.h>
#include <sys/param.h>

#include "compiler/simd/primitives.h"
#include "compiler/simd/simd.h"
#include "compiler/simd/sites.h"

static LLVMValueRef word(LLVMBuilderRef builder, uint32_t value)
{
    return LLVMConstInt(LLVMInt32TypeInContext(LLVMGetBuilderContext(builder)), value, false);
}

static unsigned power_of_two_from(unsigned least, uint32_t value)
{
    while (least < value)
        least *= 2;
    return least;
}

static bool needs_whole_warps(LLVMValueRef region)
{
    for_each_instruction_in (instruction, region)
        if (is_exchange(instruction) || counts_on_lockstep(instruction) ||
            is_call_to(instruction, COUNTED_BARRIER))
            return true;
    return false;
}

/* Fills in the rows as the launch has them, and removes the call that told their length. */
static void read_shape(const struct compilation *compilation, LLVMValueRef region, struct geometry *geometry)
{
    for_each_instruction_in (instruction, region) {
        if (!calls_primitive(instruction, PRIMITIVE_REGION_THREADS))
            continue;
        LLVMValueRef count = LLVMGetOperand(instruction, 0);
        if (compilation->execution.mode == HEDDLE_KERNEL_BARE) {
            geometry->row_length = compilation->execution.block[0];
            geometry->rows =
                geometry->row_length ? compilation->execution.block[1] * compilation->execution.block[2] : 1;
        } else if (LLVMIsAConstantInt(count)) {
            geometry->row_length = (uint32_t)LLVMConstIntGetZExtValue(count);
        }
        LLVMInstructionEraseFromParent(instruction);
    }
}

static bool rows_suit_vectors(const struct geometry *geometry)
{
    uint32_t length = geometry->row_length, shortest = MAX(geometry->lanes / MAX_SEGMENTS, MIN_LANES);
    if (geometry->whole_warps)
        return length % geometry->lanes == 0 || (length >= shortest && geometry->lanes % length == 0);
    return length > shortest / 2;
}

static bool may_read_block_column(LLVMValueRef instruction)
{
    if (!calls_primitive(instruction, PRIMITIVE_BLOCK_WORD))
        return false;
    LLVMValueRef offset = LLVMIsAConstantInt(LLVMGetOperand(instruction, 0));
    return !offset || LLVMConstIntGetZExtValue(offset) == offsetof(struct heddle_block, id);
}

static bool mentions_shared_memory(LLVMValueRef value)
{
    if (LLVMGetTypeKind(LLVMTypeOf(value)) == LLVMPointerTypeKind && points_to_shared_memory(value))
        return true;
    for (int i = 0; LLVMIsAConstant(value) && !LLVMIsAGlobalValue(value) && i < LLVMGetNumOperands(value);
         i++)
        if (mentions_shared_memory(LLVMGetOperand(value, i)))
            return true;
    return false;
}

/* Whether it needs its block to be the only one that runs, or the one that the runtime takes to be running.
 */
static bool is_tied_to_block(LLVMValueRef instruction)
{
    LLVMValueRef callee = callee_of(instruction);
    if (callee && !is_pure(instruction) && !starts_with(name_of(callee), "llvm."))
        return true;
    if (may_read_block_column(instruction) && !LLVMIsAConstantInt(LLVMGetOperand(instruction, 0)))
        return true;
    for (int i = 0; i < LLVMGetNumOperands(instruction); i++)
        if (mentions_shared_memory(LLVMGetOperand(instruction, i)))
            return true;
    return false;
}

/* A square block touches many rows of an array, and only a little of each. A row of such blocks streams. */
static bool can_span_blocks(const struct geometry *geometry, LLVMValueRef region)
{
    if (geometry->rows <= geometry->segments)
        return false;
    for_each_instruction_in (instruction, region)
        if (is_tied_to_block(instruction))
            return false;
    return true;
}

static struct geometry choose_geometry(const struct compilation *compilation, LLVMValueRef region,
                                       unsigned most_lanes)
{
    struct geometry geometry = {.whole_warps = needs_whole_warps(region), .rows = 1};
    read_shape(compilation, region, &geometry);
    uint32_t threads = geometry.row_length * geometry.rows;
    if (threads == 0)
        threads =
            compilation->execution.block[0] ? compilation->execution.block[0] : HEDDLE_MAX_BLOCK_THREADS;
    geometry.lanes = MIN(MAX(most_lanes, MIN_LANES), power_of_two_from(MIN_LANES, threads));
    if (geometry.whole_warps)
        geometry.lanes = threads <= HEDDLE_WARP_SIZE ? HEDDLE_WARP_SIZE : compilation->warp_size;
    else if (most_lanes == 1 || threads == 1)
        geometry.lanes = 1;
    if (geometry.rows > 1 && !rows_suit_vectors(&geometry)) {
        geometry.row_length = threads;
        geometry.rows = 1;
    }
    geometry.segment_lanes = geometry.rows == 1
                                 ? geometry.lanes
                                 : MIN(geometry.lanes, power_of_two_from(MIN_LANES, geometry.row_length));
    geometry.segments = geometry.lanes / geometry.segment_lanes;
    geometry.vectors_per_row =
        howmany(geometry.row_length ? geometry.row_length : threads, geometry.segment_lanes);
    geometry.vectors = geometry.vectors_per_row * howmany(geometry.rows, geometry.segments);
    geometry.spans_blocks = can_span_blocks(&geometry, region);
    return geometry;
}

static uint32_t seed_limit(const struct geometry *geometry, const char *name)
{
    uint32_t columns = geometry->row_length ? geometry->row_length : geometry->vectors * geometry->lanes;
    if (strcmp(name, SEED_COLUMN) == 0)
        return columns;
    if (strcmp(name, SEED_ROW) == 0)
        return geometry->rows;
    if (strcmp(name, SEED_LANE) == 0)
        return geometry->rows == 1 ? MIN(columns, geometry->lanes) : geometry->lanes;
    return strcmp(name, SEED_BLOCK) == 0 ? MAX_SPANNED_BLOCKS : geometry->vectors;
}

LLVMValueRef build_seed(LLVMBuilderRef builder, const struct geometry *geometry, const char *name)
{
    LLVMContextRef context = LLVMGetBuilderContext(builder);
    LLVMValueRef range[] = {word(builder, 0), word(builder, seed_limit(geometry, name))};
    if (LLVMConstIntGetZExtValue(range[1]) == 1)
        return range[0];
    LLVMValueRef seed = build_constant_call(builder, name, LLVMTypeOf(range[0]), NULL);
    set_metadata(seed, "range", LLVMMDNodeInContext(context, range, COUNT_OF(range)));
    return seed;
}

LLVMValueRef build_block_size(const struct compilation *compilation, LLVMBuilderRef builder,
                              unsigned dimension)
{
    LLVMValueRef known = word(builder, compilation->execution.block[dimension]);
    return compilation->execution.block[0]
               ? known
               : build_constant_call(builder, primitive_name(PRIMITIVE_BLOCK_SIZE), LLVMTypeOf(known),
                                     word(builder, dimension));
}

static LLVMValueRef build_id_from_row(const struct compilation *compilation, LLVMBuilderRef builder,
                                      LLVMValueRef row, unsigned dimension)
{
    if (compilation->execution.block[2] == 1)
        return dimension == 1 ? row : word(builder, 0);
    return LLVMBuildBinOp(builder, dimension == 1 ? LLVMURem : LLVMUDiv, row,
                          build_block_size(compilation, builder, 1), "");
}

LLVMValueRef build_id_from_index(const struct compilation *compilation, LLVMBuilderRef builder,
                                 LLVMValueRef index, unsigned dimension)
{
    if (compilation->execution.mode != HEDDLE_KERNEL_BARE ||
        compilation->execution.block[1] * compilation->execution.block[2] == 1)
        return dimension == 0 ? index : word(builder, 0);
    LLVMValueRef length = build_block_size(compilation, builder, 0);
    if (dimension == 0)
        return LLVMBuildURem(builder, index, length, "");
    return build_id_from_row(compilation, builder, LLVMBuildUDiv(builder, index, length, ""), dimension);
}

static LLVMValueRef build_query(const struct compilation *compilation, LLVMBuilderRef builder,
                                const struct geometry *geometry, LLVMValueRef query)
{
    if (calls_primitive(query, PRIMITIVE_LANE) && geometry->whole_warps)
        return build_seed(builder, geometry, SEED_LANE);
    LLVMValueRef column = build_seed(builder, geometry, SEED_COLUMN);
    LLVMValueRef row = build_seed(builder, geometry, SEED_ROW);
    if (calls_primitive(query, PRIMITIVE_THREAD_ID)) {
        unsigned dimension = (unsigned)LLVMConstIntGetZExtValue(LLVMGetOperand(query, 0));
        if (geometry->rows == 1)
            return build_id_from_index(compilation, builder, column, dimension);
        return dimension == 0 ? column : build_id_from_row(compilation, builder, row, dimension);
    }
    LLVMValueRef index = LLVMBuildAdd(
        builder, LLVMBuildMul(builder, row, word(builder, geometry->row_length), ""), column, "");
    return calls_primitive(query, PRIMITIVE_THREAD_INDEX)
               ? index
               : LLVMBuildURem(builder, index, word(builder, compilation->warp_size), "");
}

struct geometry place_threads(struct compilation *compilation, LLVMValueRef region, unsigned most_lanes)
{
    struct geometry geometry = choose_geometry(compilation, region, most_lanes);
    LLVMBuilderRef builder = LLVMCreateBuilderInContext(compilation->context);
    for_each_instruction_in (instruction, region) {
        position_before(builder, instruction);
        if (is_thread_query(instruction)) {
            replace_and_erase(instruction, build_query(compilation, builder, &geometry, instruction));
        } else if (geometry.spans_blocks && may_read_block_column(instruction)) {
            LLVMValueRef first = build_constant_call(builder, primitive_name(PRIMITIVE_BLOCK_WORD),
                                                     LLVMTypeOf(instruction), LLVMGetOperand(instruction, 0));
            LLVMValueRef column =
                LLVMBuildNSWAdd(builder, first, build_seed(builder, &geometry, SEED_BLOCK), "");
            replace_and_erase(instruction, column);
        }
    }
    LLVMDisposeBuilder(builder);
    return geometry;
}
