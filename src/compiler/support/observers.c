#include "compiler/support/observers.h"

#include "compiler/support/call_graph.h"
#include "compiler/support/primitives.h"
#include "compiler/support/transfers.h"

static bool is_only_accessed(LLVMValueRef pointer)
{
    for_each_use (use, pointer) {
        LLVMValueRef user = LLVMGetUser(use);
        bool harmless = LLVMIsALoadInst(user) || LLVMIsAMemIntrinsic(user) ||
                        calls_prefix(user, "llvm.lifetime.") ||
                        (LLVMIsAStoreInst(user) && LLVMGetOperand(user, 0) != pointer) ||
                        (LLVMIsAGetElementPtrInst(user) && is_only_accessed(user));
        if (!harmless)
            return false;
    }
    return true;
}

/* A local variable whose address goes nowhere. */
static bool is_known_to_be_private(LLVMValueRef pointer)
{
    while (LLVMIsAGetElementPtrInst(pointer))
        pointer = LLVMGetOperand(pointer, 0);
    return LLVMIsAAllocaInst(pointer) && is_only_accessed(pointer);
}

static bool is_public_volatile_read(LLVMValueRef instruction)
{
    if (LLVMIsALoadInst(instruction))
        return LLVMGetVolatile(instruction) && !is_known_to_be_private(LLVMGetOperand(instruction, 0));
    return is_volatile_transfer(instruction) && !LLVMIsAMemSetInst(instruction) &&
           !is_known_to_be_private(LLVMGetOperand(instruction, 1));
}

bool is_public_volatile_access(LLVMValueRef instruction)
{
    if (LLVMIsAStoreInst(instruction))
        return LLVMGetVolatile(instruction) && !is_known_to_be_private(LLVMGetOperand(instruction, 1));
    return is_public_volatile_read(instruction) ||
           (is_volatile_transfer(instruction) && !is_known_to_be_private(LLVMGetOperand(instruction, 0)));
}

static bool acquires(LLVMAtomicOrdering ordering)
{
    return ordering != LLVMAtomicOrderingMonotonic && ordering != LLVMAtomicOrderingRelease;
}

bool may_observe_threads(LLVMValueRef instruction)
{
    switch (LLVMGetInstructionOpcode(instruction)) {
    case LLVMFence:
    case LLVMAtomicCmpXchg:
        return true;
    case LLVMAtomicRMW:
        return LLVMGetFirstUse(instruction) || acquires(LLVMGetOrdering(instruction));
    case LLVMLoad:
        return LLVMIsAtomic(instruction) || is_public_volatile_read(instruction);
    case LLVMCall:
        return LLVMIsAInlineAsm(LLVMGetCalledValue(instruction)) || is_public_volatile_read(instruction) ||
               calls_primitive_that(instruction, OBSERVES_THREADS) ||
               is_call_to(instruction, "llvm.nvvm.nanosleep") ||
               calls_prefix(instruction, "llvm.nvvm.membar.") ||
               calls_prefix(instruction, "llvm.nvvm.fence.") ||
               calls_prefix(instruction, "llvm.nvvm.atomic.");
    default:
        return false;
    }
}
