/* A GPU's thread issues no load before the branch that leads to it. So GPU code waits for a flag, by an
 * atomic or a volatile read, and then reads the data with no fence between, as CUDA's own guide does. Arm's
 * cores do load ahead. There, each such access gets the order that it has on x86: a read acquires, and a
 * write releases. This runs last, as the engines take an acquire for a sign that the kernel waits. */
#include "compiler/passes.h"
#include "compiler/support/emit.h"
#include "compiler/support/observers.h"

static LLVMAtomicOrdering at_least(LLVMAtomicOrdering wanted, LLVMAtomicOrdering order)
{
    return order == LLVMAtomicOrderingSequentiallyConsistent ? order : wanted;
}

static void order_atomic(LLVMValueRef atomic)
{
    if (LLVMIsAAtomicCmpXchgInst(atomic)) {
        LLVMSetCmpXchgSuccessOrdering(
            atomic, at_least(LLVMAtomicOrderingAcquireRelease, LLVMGetCmpXchgSuccessOrdering(atomic)));
        LLVMSetCmpXchgFailureOrdering(
            atomic, at_least(LLVMAtomicOrderingAcquire, LLVMGetCmpXchgFailureOrdering(atomic)));
        return;
    }
    LLVMAtomicOrdering wanted = LLVMIsALoadInst(atomic)    ? LLVMAtomicOrderingAcquire
                                : LLVMIsAStoreInst(atomic) ? LLVMAtomicOrderingRelease
                                                           : LLVMAtomicOrderingAcquireRelease;
    LLVMSetOrdering(atomic, at_least(wanted, LLVMGetOrdering(atomic)));
}

static void order_volatile(struct compilation *compilation, LLVMValueRef access)
{
    bool is_load = LLVMIsALoadInst(access);
    emit_before(compilation, is_load ? LLVMGetNextInstruction(access) : access);
    LLVMBuildFence(compilation->builder, is_load ? LLVMAtomicOrderingAcquire : LLVMAtomicOrderingRelease,
                   false, "");
}

void order_memory(struct compilation *compilation)
{
    if (!compilation->target->has_weak_memory_order)
        return;
    for_each_function (function, compilation->module)
        for_each_instruction_in (instruction, function) {
            if (LLVMIsAFenceInst(instruction))
                continue;
            if (LLVMIsAtomic(instruction))
                order_atomic(instruction);
            else if ((LLVMIsALoadInst(instruction) || LLVMIsAStoreInst(instruction)) &&
                     is_public_volatile_access(instruction))
                order_volatile(compilation, instruction);
        }
}
