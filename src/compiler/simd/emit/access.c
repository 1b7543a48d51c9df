#include "compiler/simd/emit/access.h"

#include <sys/param.h>

#include "compiler/simd/access_pattern.h"
#include "compiler/simd/emit/lane_loop.h"
#include "compiler/simd/emit/lanes.h"
#include "compiler/simd/emit/vectors.h"

struct access describe_access(struct emitter *e, LLVMValueRef instruction)
{
    return (struct access){.e = e,
                           .instruction = instruction,
                           .type = accessed_type(instruction),
                           .bytes = accessed_bytes(e->compilation, instruction),
                           .address = lanes_of(e, address_of(instruction))};
}

static LLVMValueRef annotate(const struct access *access, LLVMValueRef made, unsigned address_operand)
{
    unsigned alignment = (unsigned)MIN(LLVMGetAlignment(access->instruction), access->bytes & -access->bytes);
    if (LLVMIsACallInst(made))
        add_attribute(made, address_operand + 1, "align", alignment);
    else
        LLVMSetAlignment(made, alignment);
    set_metadata(made, "tbaa", metadata_of(access->instruction, "tbaa"));
    return made;
}

LLVMValueRef build_move(const struct access *access, LLVMValueRef address, LLVMValueRef value,
                        LLVMValueRef mask)
{
    struct emitter *e = access->e;
    bool is_contiguous = is_scalar_type(LLVMTypeOf(address));
    LLVMTypeRef types[] = {LLVMVectorType(access->type, lanes_in(mask)), LLVMTypeOf(address)};
    if (is_contiguous && mask == LLVMConstAllOnes(LLVMTypeOf(mask)))
        return annotate(access,
                        value ? LLVMBuildStore(e->builder, value, address)
                              : LLVMBuildLoad2(e->builder, types[0], address, ""),
                        0);
    if (value)
        return annotate(access,
                        build_intrinsic(e, is_contiguous ? "llvm.masked.store" : "llvm.masked.scatter", types,
                                        2, (LLVMValueRef[]){value, address, mask}, 3),
                        1);
    return annotate(access,
                    build_intrinsic(e, is_contiguous ? "llvm.masked.load" : "llvm.masked.gather", types, 2,
                                    (LLVMValueRef[]){address, mask, LLVMGetPoison(types[0])}, 3),
                    0);
}

LLVMValueRef stored_vector(const struct access *access)
{
    LLVMValueRef store = LLVMIsAStoreInst(access->instruction);
    return store ? vector_of(access->e, LLVMGetOperand(store, 0)) : NULL;
}

static bool is_address_step(LLVMValueRef value)
{
    return LLVMIsAGetElementPtrInst(value) ||
           (LLVMIsAConstantExpr(value) && LLVMGetConstOpcode(value) == LLVMGetElementPtr);
}

/* Shared memory is small, so an offset from the start of a variable or an argument fits in 32 bits, though
 * its terms may not. A gather with such offsets has twice the lanes. Null for an address of any other form.
 */
static LLVMValueRef build_shared_addresses(struct emitter *e, LLVMValueRef address)
{
    LLVMTypeRef words = wide_type(e, e->i32);
    LLVMValueRef sum = LLVMConstNull(words);
    for (; is_address_step(address) && LLVMGetNumOperands(address) == 2;
         address = LLVMGetOperand(address, 0)) {
        uint64_t step = LLVMABISizeOfType(e->compilation->layout, LLVMGetGEPSourceElementType(address));
        LLVMValueRef index =
            LLVMBuildIntCast2(e->builder, vector_of(e, LLVMGetOperand(address, 1)), words, true, "");
        LLVMValueRef scale = build_splat(e, const_i32(e, (int32_t)step), e->geometry->lanes);
        sum = LLVMBuildAdd(e->builder, sum, LLVMBuildMul(e->builder, index, scale, ""), "");
    }
    LLVMValueRef start = LLVMIsAConstantExpr(address) && LLVMGetConstOpcode(address) == LLVMAddrSpaceCast
                             ? LLVMGetOperand(address, 0)
                             : address;
    if (!LLVMIsAArgument(start) && !LLVMIsAGlobalVariable(start))
        return NULL;
    return LLVMBuildGEP2(e->builder, e->i8, scalar_of(e, address), &sum, 1, "");
}

LLVMValueRef move_by_addresses(const struct access *access)
{
    struct emitter *e = access->e;
    LLVMValueRef stored = stored_vector(access), address = address_of(access->instruction);
    LLVMValueRef addresses = points_to_shared_memory(address) ? build_shared_addresses(e, address) : NULL;
    LLVMValueRef moved = build_move(access, addresses ? addresses : vector_of(e, address), stored, e->mask);
    return stored ? NULL : moved;
}

LLVMValueRef move_anywhere(const struct access *access)
{
    return has_gathers(access->e->compilation, access->instruction)
               ? move_by_addresses(access)
               : build_lane_by_lane(access->e, access->instruction, build_copy);
}

/* The only operand that differs between lanes, if the value is one step of computing an address. */
static LLVMValueRef varying_operand(const struct emitter *e, LLVMValueRef value)
{
    LLVMValueRef found = NULL;
    if (!LLVMIsAGetElementPtrInst(value) && !LLVMIsAZExtInst(value) && !LLVMIsASExtInst(value))
        return NULL;
    for (int i = 0; i < LLVMGetNumOperands(value); i++) {
        if (is_uniform_value(e, LLVMGetOperand(value, i)))
            continue;
        if (found)
            return NULL;
        found = LLVMGetOperand(value, i);
    }
    return found && linear_bits(LLVMTypeOf(found)) >= 8 ? found : NULL;
}

/* The value for one lane, given that lane's index. A scalar load takes these steps for free. */
static LLVMValueRef compute_in_lane(struct emitter *e, LLVMValueRef value, LLVMValueRef index)
{
    LLVMValueRef varying = varying_operand(e, value), *operands = NULL;
    if (!varying)
        return index;
    for (int i = 0; i < LLVMGetNumOperands(value); i++) {
        LLVMValueRef operand = LLVMGetOperand(value, i);
        arrput(operands, operand == varying ? compute_in_lane(e, operand, index) : scalar_of(e, operand));
    }
    LLVMValueRef result = build_copy(e, value, operands);
    arrfree(operands);
    return result;
}

LLVMValueRef build_indices(const struct access *access)
{
    LLVMValueRef index = address_of(access->instruction);
    while (varying_operand(access->e, index))
        index = varying_operand(access->e, index);
    return vector_of(access->e, index);
}

LLVMValueRef build_lane_address(const struct access *access, LLVMValueRef indices, unsigned lane)
{
    unsigned lanes = access->e->geometry->segment_lanes;
    if (!indices)
        return build_step(access->e, base_of(&access->address, VIEW_SIGNED, lane / lanes),
                          lane % lanes * access->address.shape.stride);
    return compute_in_lane(access->e, address_of(access->instruction),
                           build_member(access->e, indices, lane));
}

static bool has_butterfly(const struct analysis *analysis, LLVMValueRef value, int steps)
{
    if (steps == 0 || !LLVMIsAInstruction(value) || !shape_of(analysis, value).guarded)
        return false;
    LLVMOpcode opcode = LLVMGetInstructionOpcode(value);
    if ((opcode == LLVMAnd || opcode == LLVMXor) && derivation_of(analysis, value).checks_ends &&
        !LLVMIsAConstant(LLVMGetOperand(value, 1)))
        return true;
    for (int i = 0; i < LLVMGetNumOperands(value); i++)
        if (has_butterfly(analysis, LLVMGetOperand(value, i), steps - 1))
            return true;
    return false;
}

bool often_fails_guard(const struct access *access)
{
    enum { MOST_STEPS = 9 };
    return has_butterfly(access->e->analysis, address_of(access->instruction), MOST_STEPS);
}

bool may_unroll_lanes(struct emitter *e)
{
    enum { MOST_UNROLLED_ACCESSES = 200 };
    return !e->is_resuming && e->unrolled_accesses++ < MOST_UNROLLED_ACCESSES;
}

LLVMValueRef build_whole_vector_test(const struct access *access)
{
    struct emitter *e = access->e;
    LLVMValueRef guard = access->address.shape.guarded ? access->address.guard : NULL;
    if (mask_is_full(e))
        return guard;
    return guard ? LLVMBuildAnd(e->builder, guard, build_all(e, e->mask), "") : build_all(e, e->mask);
}
