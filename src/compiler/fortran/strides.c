/* The stride of an assumed-shape or pointer array is a number of bytes in its descriptor. That of the first
 * dimension is nearly always the size of an element, and this says so (support/expectations.h). */
#include <sys/param.h>

#include "compiler/passes.h"
#include "compiler/support/emit.h"

static bool loads_first_stride(LLVMValueRef instruction)
{
    /* In a descriptor: the dimensions, the first of them, and its third word. */
    static const uint64_t path[] = {0, 7, 0, 2};
    LLVMValueRef address =
        LLVMIsALoadInst(instruction) ? LLVMIsAGetElementPtrInst(LLVMGetOperand(instruction, 0)) : NULL;
    if (!address || LLVMGetNumOperands(address) != 1 + COUNT_OF(path))
        return false;
    for (unsigned i = 0; i < COUNT_OF(path); i++) {
        LLVMValueRef index = LLVMIsAConstantInt(LLVMGetOperand(address, 1 + i));
        if (!index || LLVMConstIntGetZExtValue(index) != path[i])
            return false;
    }
    return true;
}

/* Follows an offset in bytes to what lies there, and returns its size, or 0. The first component of an
 * element has the element's address, so the largest counts. */
static uint64_t size_of_element_at(const struct compilation *compilation, LLVMValueRef value)
{
    uint64_t most = 0;
    for_each_use (use, value) {
        LLVMValueRef user = LLVMGetUser(use);
        LLVMTypeRef type = LLVMIsAGetElementPtrInst(user) ? LLVMGetGEPSourceElementType(user) : NULL;
        if (LLVMIsALoadInst(user) || LLVMIsAStoreInst(user))
            type = LLVMTypeOf(LLVMIsALoadInst(user) ? user : LLVMGetOperand(user, 0));
        uint64_t bytes = type ? LLVMABISizeOfType(compilation->layout, type) : 0;
        if (LLVMGetInstructionOpcode(user) == LLVMAdd || (LLVMIsAGetElementPtrInst(user) && bytes == 1))
            bytes = size_of_element_at(compilation, user);
        most = MAX(most, bytes);
    }
    return most;
}

static void expect_in_products(struct compilation *compilation, LLVMValueRef stride)
{
    LLVMValueRef *users = users_of(stride);
    for_each_item (user, users) {
        uint64_t bytes =
            LLVMGetInstructionOpcode(*user) == LLVMMul ? size_of_element_at(compilation, *user) : 0;
        if (!bytes)
            continue;
        emit_before(compilation, *user);
        replace_operand(*user, stride,
                        emit_intrinsic(compilation, "llvm.expect", compilation->i64,
                                       VALUES(stride, emit_i64(compilation, bytes))));
    }
    arrfree(users);
}

void expect_contiguous_arrays(struct compilation *compilation)
{
    for_each_function (function, compilation->module)
        for_each_instruction_in (instruction, function)
            if (loads_first_stride(instruction) && LLVMTypeOf(instruction) == compilation->i64)
                expect_in_products(compilation, instruction);
}
