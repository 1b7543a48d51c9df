/* An index that leaves an array in a struct, though not the struct's allocation. The last member is exempt,
 * since programs allocate more behind it. */
#include "compiler/check/hooks.h"

static bool is_last_member(LLVMTypeRef record, unsigned member)
{
    unsigned count = LLVMCountStructElementTypes(record);
    /* clang may have added padding, as bytes. */
    LLVMTypeRef last = LLVMStructGetTypeAtIndex(record, count - 1);
    bool may_be_padding = LLVMGetTypeKind(last) == LLVMArrayTypeKind &&
                          LLVMGetElementType(last) == LLVMInt8TypeInContext(LLVMGetTypeContext(last));
    return member + 1 + may_be_padding >= count;
}

/* The size of the array member that this step leads to, or 0. */
static uint64_t bytes_of_member(const struct compilation *compilation, LLVMValueRef step)
{
    LLVMTypeRef record = LLVMGetGEPSourceElementType(step);
    if (LLVMGetNumOperands(step) != 3 || LLVMGetTypeKind(record) != LLVMStructTypeKind)
        return 0;
    unsigned member = (unsigned)LLVMConstIntGetZExtValue(LLVMGetOperand(step, 2));
    LLVMTypeRef type = LLVMStructGetTypeAtIndex(record, member);
    return LLVMGetTypeKind(type) == LLVMArrayTypeKind && !is_last_member(record, member)
               ? LLVMABISizeOfType(compilation->layout, type)
               : 0;
}

void check_members(struct compilation *compilation, LLVMValueRef access, LLVMValueRef address)
{
    LLVMValueRef inner = NULL;
    for (LLVMValueRef step = address; LLVMIsAGetElementPtrInst(step);
         inner = step, step = LLVMGetOperand(step, 0)) {
        uint64_t bytes = bytes_of_member(compilation, step);
        /* A pointer that is cast, or worked out from the array's, is not a subscript of it. */
        if (!bytes || !inner || LLVMGetTypeKind(LLVMGetGEPSourceElementType(inner)) != LLVMArrayTypeKind)
            continue;
        struct place whole = place_of(compilation, address), member = place_of(compilation, step);
        if (whole.has_known_offset && (uint64_t)(whole.offset - member.offset) < bytes)
            continue;
        emit_before(compilation, access);
        emit_mistake(compilation,
                     LLVMBuildICmp(compilation->builder, LLVMIntUGE,
                                   emit_distance(compilation, step, address), emit_i64(compilation, bytes),
                                   ""),
                     HEDDLE_LEAVES_MEMBER, LLVMConstNull(compilation->pointer));
    }
}
