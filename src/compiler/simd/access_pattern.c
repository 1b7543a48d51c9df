#include "compiler/simd/access_pattern.h"

#include <stdlib.h>

#include "compiler/simd/primitives.h"

LLVMTypeRef accessed_type(LLVMValueRef access)
{
    return LLVMTypeOf(LLVMIsAStoreInst(access) ? LLVMGetOperand(access, 0) : access);
}

int64_t accessed_bytes(const struct compilation *compilation, LLVMValueRef access)
{
    return (int64_t)LLVMABISizeOfType(compilation->layout, accessed_type(access));
}

bool suits_vectors(const struct compilation *compilation, LLVMValueRef access)
{
    int64_t bytes = accessed_bytes(compilation, access);
    return is_scalar_type(accessed_type(access)) && bytes <= 8 &&
           (int64_t)LLVMSizeOfTypeInBits(compilation->layout, accessed_type(access)) == 8 * bytes &&
           LLVMGetOrdering(access) == LLVMAtomicOrderingNotAtomic;
}

bool has_masked_moves(const struct compilation *compilation, LLVMValueRef access)
{
    unsigned least = compilation->target->least_masked_move_bytes;
    return least > 0 && accessed_bytes(compilation, access) >= least;
}

bool has_gathers(const struct compilation *compilation, LLVMValueRef access)
{
    return compilation->target->has_fast_gathers && accessed_bytes(compilation, access) >= 4 &&
           suits_vectors(compilation, access);
}

enum pattern pattern_of(const struct compilation *compilation, const struct analysis *analysis,
                        LLVMValueRef access)
{
    struct shape address = shape_of(analysis, address_of(access));
    if (address.spread != SPREAD_LINEAR)
        return PATTERN_SCATTERED;
    if (address.stride == 0)
        return PATTERN_FLAT;
    if (!suits_vectors(compilation, access))
        return PATTERN_SCATTERED;
    int64_t bytes = accessed_bytes(compilation, access);
    if (llabs(address.stride) == bytes)
        return PATTERN_CONTIGUOUS;
    bool is_field = address.stride > 0 && address.stride % bytes == 0 && address.stride <= MAX_FIELDS * bytes;
    /* Narrow fields are loaded in words (load_groups.h), unless the record does not consist of such. */
    bool is_in_words = LLVMIsALoadInst(access) && bytes < 4 && address.stride % 4 == 0;
    return is_field && !is_in_words && !is_ordered_access(access) ? PATTERN_FIELD : PATTERN_SCATTERED;
}

LLVMValueRef root_of_address(LLVMValueRef pointer, int64_t *offset)
{
    while (LLVMIsAGetElementPtrInst(pointer) && LLVMGetNumOperands(pointer) == 2 &&
           LLVMIsAConstantInt(LLVMGetOperand(pointer, 1)) &&
           linear_bits(LLVMGetGEPSourceElementType(pointer)) == 8) {
        *offset += LLVMConstIntGetSExtValue(LLVMGetOperand(pointer, 1));
        pointer = LLVMGetOperand(pointer, 0);
    }
    return pointer;
}
