/* Atomic updates. Lanes take their turns in order. One CPU thread runs the whole block, so an update of
 * shared memory need not be atomic, and the lanes' updates of one address are merged into one. */
#include "compiler/simd/emit/atomics.h"

#include "compiler/simd/emit/lane_loop.h"
#include "compiler/simd/emit/lanes.h"
#include "compiler/simd/emit/vectors.h"

enum identity { ZERO, ALL_ONES, LEAST_SIGNED, GREATEST_SIGNED, NOT_MERGED };

static const struct operation {
    LLVMAtomicRMWBinOp kind;
    LLVMOpcode opcode;
    const char *intrinsic; /* where there is no opcode */
    enum identity identity;
} operations[] = {
    {LLVMAtomicRMWBinOpAdd, LLVMAdd, NULL, ZERO},
    {LLVMAtomicRMWBinOpSub, LLVMSub, NULL, ZERO},
    {LLVMAtomicRMWBinOpAnd, LLVMAnd, NULL, ALL_ONES},
    {LLVMAtomicRMWBinOpOr, LLVMOr, NULL, ZERO},
    {LLVMAtomicRMWBinOpXor, LLVMXor, NULL, ZERO},
    {LLVMAtomicRMWBinOpMax, 0, "llvm.smax", LEAST_SIGNED},
    {LLVMAtomicRMWBinOpMin, 0, "llvm.smin", GREATEST_SIGNED},
    {LLVMAtomicRMWBinOpUMax, 0, "llvm.umax", ZERO},
    {LLVMAtomicRMWBinOpUMin, 0, "llvm.umin", ALL_ONES},
    {LLVMAtomicRMWBinOpFAdd, LLVMFAdd, NULL, NOT_MERGED},
    {LLVMAtomicRMWBinOpFSub, LLVMFSub, NULL, NOT_MERGED},
    {LLVMAtomicRMWBinOpFMax, 0, "llvm.maxnum", NOT_MERGED},
    {LLVMAtomicRMWBinOpFMin, 0, "llvm.minnum", NOT_MERGED},
};

static const struct operation *operation_of(LLVMValueRef update)
{
    for (size_t i = 0; i < COUNT_OF(operations); i++)
        if (operations[i].kind == LLVMGetAtomicRMWBinOp(update))
            return &operations[i];
    return NULL;
}

static LLVMValueRef apply(struct emitter *e, const struct operation *operation, LLVMValueRef a,
                          LLVMValueRef b)
{
    if (operation->opcode)
        return LLVMBuildBinOp(e->builder, operation->opcode, a, b, "");
    return build_intrinsic(e, operation->intrinsic, &(LLVMTypeRef){LLVMTypeOf(a)}, 1, (LLVMValueRef[]){a, b},
                           2);
}

static LLVMValueRef update_one(struct emitter *e, LLVMValueRef update, LLVMValueRef *operands)
{
    const struct operation *operation = operation_of(update);
    if (!operation || !points_to_shared_memory(address_of(update)))
        return build_copy(e, update, operands);
    LLVMValueRef old = LLVMBuildLoad2(e->builder, LLVMTypeOf(update), operands[0], "");
    LLVMBuildStore(e->builder, apply(e, operation, old, operands[1]), operands[0]);
    return old;
}

static LLVMValueRef identity_of(const struct operation *operation, LLVMTypeRef type)
{
    uint64_t least = UINT64_C(1) << (LLVMGetIntTypeWidth(type) - 1);
    const uint64_t values[] = {
        [ALL_ONES] = 2 * least - 1, [LEAST_SIGNED] = least, [GREATEST_SIGNED] = least - 1};
    return LLVMConstInt(type, values[operation->identity], false);
}

/* Moves each lane up by `distance`, and fills in from `filler`. */
static LLVMValueRef shift_lanes(struct emitter *e, LLVMValueRef vector, LLVMValueRef filler, int distance)
{
    int lanes = (int)e->geometry->lanes, indices[MAX_LANES];
    for (int i = 0; i < lanes; i++)
        indices[i] = i < distance ? lanes : i - distance;
    return build_shuffle(e, vector, filler, indices, lanes);
}

/* A prefix scan gives the one operand for memory, and what each lane would have seen there. */
static LLVMValueRef merge_integer_updates(struct emitter *e, LLVMValueRef update,
                                          const struct operation *operation)
{
    unsigned lanes = e->geometry->lanes;
    const struct operation *merging = operation->opcode == LLVMSub ? &operations[0] : operation;
    LLVMValueRef identities = build_splat(e, identity_of(operation, LLVMTypeOf(update)), lanes);
    LLVMValueRef scan = build_blend(e, e->mask, vector_of(e, LLVMGetOperand(update, 1)), identities);
    for (int distance = 1; distance < (int)lanes; distance *= 2)
        scan = apply(e, merging, scan, shift_lanes(e, scan, identities, distance));
    LLVMValueRef operands[] = {scalar_of(e, address_of(update)), build_member(e, scan, lanes - 1)};
    LLVMValueRef old = update_one(e, update, operands);
    return apply(e, operation, build_splat(e, old, lanes), shift_lanes(e, scan, identities, 1));
}

/* The lanes are added in order, so the sum rounds as separate updates would. */
static void merge_real_additions(struct emitter *e, LLVMValueRef update)
{
    LLVMBuilderRef builder = e->builder;
    LLVMTypeRef type = LLVMTypeOf(update), wide = wide_type(e, type);
    LLVMTypeRef bits = LLVMIntTypeInContext(e->compilation->context,
                                            (unsigned)LLVMSizeOfTypeInBits(e->compilation->layout, type));
    LLVMValueRef address = scalar_of(e, address_of(update));
    LLVMValueRef terms = build_blend(e, e->mask, vector_of(e, LLVMGetOperand(update, 1)),
                                     build_splat(e, LLVMConstReal(type, -0.0), e->geometry->lanes));
    LLVMBasicBlockRef attempt = new_block(e), done = new_block(e);
    LLVMBuildBr(builder, attempt);
    LLVMPositionBuilderAtEnd(builder, attempt);
    LLVMValueRef old = LLVMBuildLoad2(builder, bits, address, "");
    LLVMSetOrdering(old, LLVMAtomicOrderingMonotonic);
    LLVMValueRef sum = build_intrinsic(e, "llvm.vector.reduce.fadd", &wide, 1,
                                       (LLVMValueRef[]){LLVMBuildBitCast(builder, old, type, ""), terms}, 2);
    LLVMValueRef exchange =
        LLVMBuildAtomicCmpXchg(builder, address, old, LLVMBuildBitCast(builder, sum, bits, ""),
                               LLVMGetOrdering(update), LLVMAtomicOrderingMonotonic, false);
    LLVMBuildCondBr(builder, LLVMBuildExtractValue(builder, exchange, 1, ""), done, attempt);
    LLVMPositionBuilderAtEnd(builder, done);
}

static LLVMValueRef exchange_one(struct emitter *e, LLVMValueRef exchange, LLVMValueRef *operands)
{
    if (!points_to_shared_memory(LLVMGetOperand(exchange, 0)))
        return build_copy(e, exchange, operands);
    LLVMValueRef old = LLVMBuildLoad2(e->builder, LLVMTypeOf(operands[1]), operands[0], "");
    LLVMValueRef is_expected = LLVMBuildICmp(e->builder, LLVMIntEQ, old, operands[1], "");
    LLVMBuildStore(e->builder, LLVMBuildSelect(e->builder, is_expected, operands[2], old, ""), operands[0]);
    return build_with_member(e, build_with_member(e, LLVMGetPoison(LLVMTypeOf(exchange)), 0, old), 1,
                             is_expected);
}

void emit_compare_exchange(struct emitter *e, LLVMValueRef exchange)
{
    emit_lane_by_lane(e, exchange, exchange_one);
}

void emit_atomic_update(struct emitter *e, LLVMValueRef update)
{
    const struct operation *operation = operation_of(update);
    bool has_one_address = operation && e->geometry->lanes > 1 && is_uniform_value(e, address_of(update));
    if (has_one_address && operation->identity != NOT_MERGED && linear_bits(LLVMTypeOf(update)))
        define_vector(e, update, merge_integer_updates(e, update, operation));
    else if (has_one_address && operation->opcode == LLVMFAdd && !LLVMGetFirstUse(update) &&
             is_scalar_type(LLVMTypeOf(update)))
        merge_real_additions(e, update);
    else
        emit_lane_by_lane(e, update, update_one);
}
