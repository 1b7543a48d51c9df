#include "compiler/simd/emit/lane_loop.h"

#include "compiler/simd/emit/lanes.h"
#include "compiler/simd/emit/seeds.h"
#include "compiler/simd/emit/vectors.h"

/* Stack memory for one vector. Lane loops do not nest, so each may use them all. */
struct scratch {
    LLVMTypeRef type;
    LLVMValueRef memory;
    bool taken;
};

struct lane_loop {
    struct emitter *e;
    LLVMValueRef lane;
    LLVMValueRef *buffers; /* one for each scalar inside the operands and the result, in order */
    int cursor, first_result;
    LLVMValueRef left; /* the bits of the lanes that have yet to take their turn */
};

void free_scratch(struct emitter *e)
{
    arrfree(e->scratch);
}

/* In memory, a vector packs odd-sized integers more tightly than an array does. */
static LLVMTypeRef stored_type(const struct emitter *e, LLVMTypeRef type)
{
    if (LLVMGetTypeKind(type) != LLVMIntegerTypeKind)
        return type;
    return LLVMIntTypeInContext(e->compilation->context,
                                8 * (unsigned)LLVMABISizeOfType(e->compilation->layout, type));
}

static LLVMValueRef take_scratch(struct emitter *e, LLVMTypeRef type)
{
    for_each_item (scratch, e->scratch)
        if (scratch->type == type && !scratch->taken) {
            scratch->taken = true;
            return scratch->memory;
        }
    arrput(e->scratch, ((struct scratch){type, build_local(e, type), true}));
    return arrlast(e->scratch).memory;
}

LLVMValueRef build_in_scratch(struct emitter *e, LLVMValueRef vector)
{
    LLVMValueRef memory = take_scratch(e, LLVMTypeOf(vector));
    for_each_item (scratch, e->scratch)
        scratch->taken = false;
    LLVMBuildStore(e->builder, vector, memory);
    return memory;
}

static LLVMValueRef resize(struct emitter *e, LLVMValueRef value, LLVMTypeRef type)
{
    return LLVMTypeOf(value) == type ? value : LLVMBuildIntCast2(e->builder, value, type, false, "");
}

/* Adds the buffers for a value of `type`, and fills them if there is a `wide` value. */
static void add_buffers(struct lane_loop *loop, LLVMTypeRef type, LLVMValueRef wide)
{
    struct emitter *e = loop->e;
    for (unsigned i = 0; i < member_count(type); i++)
        add_buffers(loop, member_type(type, i), wide ? build_member(e, wide, i) : NULL);
    if (!is_scalar_type(type))
        return;
    LLVMTypeRef stored = wide_type(e, stored_type(e, type));
    arrput(loop->buffers, take_scratch(e, stored));
    if (wide)
        LLVMBuildStore(e->builder, resize(e, wide, stored), arrlast(loop->buffers));
}

static LLVMValueRef next_element(struct lane_loop *loop, LLVMTypeRef stored)
{
    return LLVMBuildInBoundsGEP2(loop->e->builder, stored, loop->buffers[loop->cursor++], &loop->lane, 1, "");
}

static LLVMValueRef read_lane(struct lane_loop *loop, LLVMTypeRef type)
{
    struct emitter *e = loop->e;
    if (is_scalar_type(type)) {
        LLVMTypeRef stored = stored_type(e, type);
        return resize(e, LLVMBuildLoad2(e->builder, stored, next_element(loop, stored), ""), type);
    }
    LLVMValueRef whole = LLVMGetPoison(type);
    for (unsigned i = 0; i < member_count(type); i++)
        whole = build_with_member(e, whole, i, read_lane(loop, member_type(type, i)));
    return whole;
}

static void write_lane(struct lane_loop *loop, LLVMValueRef value)
{
    struct emitter *e = loop->e;
    LLVMTypeRef type = LLVMTypeOf(value), stored = stored_type(e, type);
    for (unsigned i = 0; i < member_count(type); i++)
        write_lane(loop, build_member(e, value, i));
    if (is_scalar_type(type))
        LLVMBuildStore(e->builder, resize(e, value, stored), next_element(loop, stored));
}

static LLVMValueRef read_all_lanes(struct lane_loop *loop, LLVMTypeRef type)
{
    struct emitter *e = loop->e;
    if (is_scalar_type(type)) {
        LLVMTypeRef stored = wide_type(e, stored_type(e, type));
        return resize(e, LLVMBuildLoad2(e->builder, stored, loop->buffers[loop->cursor++], ""),
                      wide_type(e, type));
    }
    LLVMValueRef whole = LLVMGetPoison(wide_type(e, type));
    for (unsigned i = 0; i < member_count(type); i++)
        whole = build_with_member(e, whole, i, read_all_lanes(loop, member_type(type, i)));
    return whole;
}

LLVMValueRef build_copy(struct emitter *e, LLVMValueRef instruction, LLVMValueRef *operands)
{
    LLVMValueRef copy = LLVMInstructionClone(instruction);
    for (int i = 0; i < LLVMGetNumOperands(copy); i++)
        LLVMSetOperand(copy, i, operands[i]);
    LLVMInsertIntoBuilder(e->builder, copy);
    /* What one thread knows of its restrict pointers says nothing about another's. */
    set_metadata(copy, "noalias", NULL);
    return copy;
}

static LLVMValueRef build_thread_indices(struct emitter *e)
{
    LLVMValueRef length = build_splat(e, const_i32(e, e->geometry->row_length), e->geometry->lanes);
    return LLVMBuildAdd(e->builder, LLVMBuildMul(e->builder, build_seed_vector(e, SEED_ROW), length, ""),
                        build_seed_vector(e, SEED_COLUMN), "");
}

static bool tells_thread(const struct emitter *e, LLVMValueRef instruction)
{
    return e->thread_word && callee_of(instruction) &&
           (!LLVMIsDeclaration(callee_of(instruction)) ||
            calls_primitive(instruction, PRIMITIVE_RUN_ON_FIBER));
}

/* Returns the operands, with null for those that went to buffers. */
static LLVMValueRef *spill_operands(struct lane_loop *loop, LLVMValueRef instruction)
{
    struct emitter *e = loop->e;
    LLVMValueRef *operands = NULL;
    /* All vectors first: computing one may take a lane loop of its own. */
    for (int i = 0; i < LLVMGetNumOperands(instruction); i++) {
        LLVMValueRef operand = LLVMGetOperand(instruction, i);
        arrput(operands, is_uniform_value(e, operand) ? scalar_of(e, operand) : vector_of(e, operand));
    }
    for (int i = 0; i < arrlen(operands); i++) {
        LLVMValueRef operand = LLVMGetOperand(instruction, i);
        if (is_uniform_value(e, operand))
            continue;
        add_buffers(loop, LLVMTypeOf(operand), operands[i]);
        operands[i] = NULL;
    }
    if (tells_thread(e, instruction))
        add_buffers(loop, e->i32, build_thread_indices(e));
    return operands;
}

/* The buffers of the operands have been added. `result` is a type, or null. */
static void begin_turns(struct lane_loop *loop, LLVMTypeRef result)
{
    struct emitter *e = loop->e;
    loop->first_result = (int)arrlen(loop->buffers);
    if (result)
        add_buffers(loop, result, NULL);
    LLVMValueRef active = build_mask_bits(e, e->mask);
    LLVMBasicBlockRef before = LLVMGetInsertBlock(e->builder), body = new_block(e);
    LLVMBuildBr(e->builder, body);
    LLVMPositionBuilderAtEnd(e->builder, body);
    loop->left = LLVMBuildPhi(e->builder, e->lane_set, "");
    LLVMAddIncoming(loop->left, &active, &before, 1);
    loop->lane = build_lowest_lane(e, loop->left);
}

/* Takes one lane's result or null, and returns that of all lanes. */
static LLVMValueRef end_turns(struct lane_loop *loop, LLVMValueRef result)
{
    struct emitter *e = loop->e;
    LLVMBuilderRef builder = e->builder;
    if (result)
        write_lane(loop, result);
    LLVMValueRef rest = LLVMBuildAnd(
        builder, loop->left, LLVMBuildSub(builder, loop->left, LLVMConstInt(e->lane_set, 1, false), ""), "");
    LLVMBasicBlockRef latch = LLVMGetInsertBlock(builder), after = new_block(e);
    LLVMAddIncoming(loop->left, &rest, &latch, 1);
    forbid_unrolling(LLVMBuildCondBr(builder, LLVMBuildIsNotNull(builder, rest, ""),
                                     LLVMGetInstructionParent(loop->left), after));
    LLVMPositionBuilderAtEnd(builder, after);

    loop->cursor = loop->first_result;
    LLVMValueRef all = result ? read_all_lanes(loop, LLVMTypeOf(result)) : NULL;
    for_each_item (scratch, e->scratch)
        scratch->taken = false;
    arrfree(loop->buffers);
    return all;
}

LLVMValueRef build_lane_by_lane(struct emitter *e, LLVMValueRef instruction, lane_action *action)
{
    struct lane_loop loop = {.e = e, .buffers = zeroed_array(0, sizeof *loop.buffers)};
    LLVMValueRef *operands = spill_operands(&loop, instruction);
    bool has_result = LLVMGetFirstUse(instruction) != NULL;
    begin_turns(&loop, has_result ? LLVMTypeOf(instruction) : NULL);
    for (int i = 0; i < arrlen(operands); i++)
        if (!operands[i])
            operands[i] = read_lane(&loop, LLVMTypeOf(LLVMGetOperand(instruction, i)));
    if (tells_thread(e, instruction))
        LLVMBuildStore(e->builder, read_lane(&loop, e->i32), e->thread_word);
    LLVMValueRef result = action(e, instruction, operands);
    arrfree(operands);
    return end_turns(&loop, has_result ? result : NULL);
}

LLVMValueRef build_loads_in_loop(struct emitter *e, LLVMTypeRef type, LLVMValueRef addresses)
{
    struct lane_loop loop = {.e = e, .buffers = zeroed_array(0, sizeof *loop.buffers)};
    LLVMTypeRef pointer = LLVMGetElementType(LLVMTypeOf(addresses));
    add_buffers(&loop, pointer, addresses);
    begin_turns(&loop, type);
    LLVMValueRef load = LLVMBuildLoad2(e->builder, type, read_lane(&loop, pointer), "");
    LLVMSetAlignment(load, 1);
    return end_turns(&loop, load);
}

void emit_lane_by_lane(struct emitter *e, LLVMValueRef instruction, lane_action *action)
{
    if (e->geometry->lanes > 1) {
        define_vector(e, instruction, build_lane_by_lane(e, instruction, action));
        return;
    }
    LLVMValueRef *operands = NULL;
    for (int i = 0; i < LLVMGetNumOperands(instruction); i++)
        arrput(operands, scalar_of(e, LLVMGetOperand(instruction, i)));
    if (tells_thread(e, instruction))
        LLVMBuildStore(e->builder, e->vector_number, e->thread_word);
    define_uniform(e, instruction, action(e, instruction, operands));
    arrfree(operands);
}
