/* LLVM's loop vectorizer knows a sum of products as `fmuladd`, but not as the `fma` that contraction.c has
 * made of it. A processor with the instruction fuses both. This is only for `simd` loops, whose sums OpenMP
 * lets be taken in any order. */
#include "compiler/passes.h"
#include "compiler/support/call_graph.h"
#include "compiler/support/emit.h"

enum { ADDEND = 2 };

static void reveal_sum(struct compilation *compilation, LLVMValueRef last)
{
    for (LLVMValueRef step = last; calls_prefix(step, "llvm.fma.");) {
        LLVMValueRef addend = LLVMGetOperand(step, ADDEND);
        emit_before(compilation, step);
        replace_and_erase(step,
                          emit_intrinsic(compilation, "llvm.fmuladd", LLVMTypeOf(step),
                                         VALUES(LLVMGetOperand(step, 0), LLVMGetOperand(step, 1), addend)));
        step = addend;
    }
}

static bool adds_to(LLVMValueRef last, LLVMValueRef phi)
{
    while (calls_prefix(last, "llvm.fma."))
        last = LLVMGetOperand(last, ADDEND);
    return last == phi;
}

void reveal_simd_sums(struct compilation *compilation)
{
    for_each_function (function, compilation->module)
        for_each_block (block, function)
            for_each_phi (phi, block)
                for (unsigned i = 0; compilation->target->has_fma && i < LLVMCountIncoming(phi); i++)
                    if (adds_to(LLVMGetIncomingValue(phi, i), phi) &&
                        asks_for_vectors(LLVMGetBasicBlockTerminator(LLVMGetIncomingBlock(phi, i))))
                        reveal_sum(compilation, LLVMGetIncomingValue(phi, i));
}
