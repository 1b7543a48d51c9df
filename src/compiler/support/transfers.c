#include "compiler/support/transfers.h"

#include <sys/param.h>

enum { TRANSFER_IS_VOLATILE = 3 };

uint64_t alignment_of_operand(LLVMValueRef call, unsigned index)
{
    LLVMAttributeRef alignment = LLVMGetCallSiteEnumAttribute(
        call, index + 1, LLVMGetEnumAttributeKindForName("align", sizeof "align" - 1));
    return alignment ? LLVMGetEnumAttributeValue(alignment) : 1;
}

bool is_volatile_transfer(LLVMValueRef instruction)
{
    return LLVMIsAMemIntrinsic(instruction) && !LLVMIsNull(LLVMGetOperand(instruction, TRANSFER_IS_VOLATILE));
}

void expand_into_loop(struct compilation *compilation, LLVMValueRef transfer, uint64_t element)
{
    LLVMBuilderRef builder = compilation->builder;
    LLVMTypeRef type = LLVMIntTypeInContext(compilation->context, 8 * (unsigned)element);
    LLVMBasicBlockRef before = LLVMGetInstructionParent(transfer), body = split_block_before(transfer);
    LLVMBasicBlockRef after = split_block_before(LLVMGetNextInstruction(transfer));
    LLVMInstructionEraseFromParent(LLVMGetBasicBlockTerminator(body));
    position_before(builder, transfer);
    LLVMValueRef index = LLVMBuildPhi(builder, compilation->i64, ""), value = LLVMGetOperand(transfer, 1);
    if (LLVMIsAMemSetInst(transfer)) {
        LLVMValueRef every_byte = LLVMConstInt(type, UINT64_MAX / UINT8_MAX >> (64 - 8 * element), false);
        value = LLVMBuildMul(builder, LLVMBuildZExt(builder, value, type, ""), every_byte, "");
    } else {
        value = LLVMBuildLoad2(builder, type, LLVMBuildGEP2(builder, type, value, &index, 1, ""), "");
        LLVMSetAlignment(value, (unsigned)MIN(element, alignment_of_operand(transfer, 1)));
        LLVMSetVolatile(value, is_volatile_transfer(transfer));
    }
    LLVMValueRef store = LLVMBuildStore(
        builder, value, LLVMBuildGEP2(builder, type, LLVMGetOperand(transfer, 0), &index, 1, ""));
    LLVMSetAlignment(store, (unsigned)MIN(element, alignment_of_operand(transfer, 0)));
    LLVMSetVolatile(store, is_volatile_transfer(transfer));
    LLVMValueRef next = LLVMBuildNSWAdd(builder, index, LLVMConstInt(compilation->i64, 1, false), "");
    LLVMAddIncoming(index, (LLVMValueRef[]){LLVMConstNull(compilation->i64), next},
                    (LLVMBasicBlockRef[]){before, body}, 2);
    LLVMValueRef count = LLVMConstInt(compilation->i64,
                                      LLVMConstIntGetZExtValue(LLVMGetOperand(transfer, 2)) / element, false);
    LLVMBuildCondBr(builder, LLVMBuildICmp(builder, LLVMIntULT, next, count, ""), body, after);
    LLVMInstructionEraseFromParent(transfer);
}
