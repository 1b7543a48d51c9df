/* Tidies two shapes of clang's worksharing loops that LLVM cannot, and that would cost every vector of
 * iterations several instructions. */
#include "compiler/openmp/loop_call.h"
#include "compiler/passes.h"
#include "compiler/support/emit.h"

/* A store to the variable of a value with this opcode. */
static LLVMValueRef store_of(LLVMValueRef variable, LLVMOpcode opcode)
{
    for_each_use (use, variable) {
        LLVMValueRef store = LLVMIsAStoreInst(LLVMGetUser(use));
        if (store && LLVMGetInstructionOpcode(LLVMGetOperand(store, 0)) == opcode)
            return store;
    }
    return NULL;
}

/* Under `distribute`, the team's bounds arrive in 64 bits, and clang widens a 32-bit counter to compare it.
 */
static void narrow_bound(struct compilation *compilation, LLVMValueRef start)
{
    LLVMValueRef store = store_of(LLVMGetOperand(start, LOOP_UPPER), LLVMTrunc);
    if (!store || !store_of(LLVMGetOperand(start, LOOP_LOWER), LLVMTrunc))
        return;
    LLVMValueRef bound = LLVMGetOperand(store, 0), *users = users_of(LLVMGetOperand(bound, 0));
    for_each_item (test, users) {
        if (!LLVMIsAICmpInst(*test) || LLVMGetICmpPredicate(*test) != LLVMIntULE)
            continue;
        LLVMValueRef wide = LLVMGetOperand(*test, 0);
        if ((!LLVMIsASExtInst(wide) && !LLVMIsAZExtInst(wide)) ||
            LLVMTypeOf(LLVMGetOperand(wide, 0)) != LLVMTypeOf(bound))
            continue;
        emit_before(compilation, *test);
        replace_and_erase(*test,
                          LLVMBuildICmp(compilation->builder, LLVMIsASExtInst(wide) ? LLVMIntSLE : LLVMIntULE,
                                        LLVMGetOperand(wide, 0), bound, ""));
    }
    arrfree(users);
}

/* The test at the head of the loop over one chunk: `counter <= upper`, where the counter starts at `lower`.
 */
static LLVMValueRef find_chunk_test(LLVMValueRef lower, LLVMValueRef upper)
{
    for_each_use (use, upper) {
        LLVMValueRef load = LLVMIsALoadInst(LLVMGetUser(use));
        LLVMValueRef test =
            load && LLVMGetFirstUse(load) ? LLVMIsAICmpInst(LLVMGetUser(LLVMGetFirstUse(load))) : NULL;
        LLVMValueRef counter = test ? LLVMIsAPHINode(LLVMGetOperand(test, 0)) : NULL;
        if (counter && LLVMCountIncoming(counter) == 2 &&
            LLVMGetInstructionParent(counter) == LLVMGetInstructionParent(test) &&
            is_load_of(LLVMGetIncomingValue(counter, 0), lower) !=
                is_load_of(LLVMGetIncomingValue(counter, 1), lower))
            return test;
    }
    return NULL;
}

/* Elsewhere clang loops over chunks and then within each, even where a chunk is one iteration, as by default.
 * Then the inner loop runs once, and the chunk's two bounds are equal. */
static void flatten_unit_chunks(struct compilation *compilation, LLVMValueRef start)
{
    LLVMValueRef lower = LLVMGetOperand(start, LOOP_LOWER), upper = LLVMGetOperand(start, LOOP_UPPER);
    LLVMValueRef test = find_chunk_test(lower, upper);
    LLVMValueRef next_lower = store_of(lower, LLVMAdd), next_upper = store_of(upper, LLVMAdd);
    if (!deals_single_iterations(start) || !test || !next_lower || !next_upper ||
        LLVMGetInstructionParent(next_lower) != LLVMGetInstructionParent(next_upper))
        return;
    LLVMSetOperand(next_upper, 0, LLVMGetOperand(next_lower, 0));

    LLVMValueRef counter = LLVMGetOperand(test, 0);
    emit_before(compilation, counter);
    LLVMValueRef is_first = LLVMBuildPhi(compilation->builder, LLVMTypeOf(test), "");
    for (unsigned i = 0; i < 2; i++) {
        LLVMValueRef value =
            LLVMConstInt(LLVMTypeOf(test), is_load_of(LLVMGetIncomingValue(counter, i), lower), false);
        LLVMBasicBlockRef from = LLVMGetIncomingBlock(counter, i);
        LLVMAddIncoming(is_first, &value, &from, 1);
    }
    replace_and_erase(test, is_first);
}

void tidy_worksharing_loops(struct compilation *compilation)
{
    LLVMValueRef *starts = static_loop_starts(compilation->module);
    for_each_item (start, starts) {
        narrow_bound(compilation, *start);
        flatten_unit_chunks(compilation, *start);
    }
    arrfree(starts);
}
