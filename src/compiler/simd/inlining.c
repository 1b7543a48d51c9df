/* A call that stays in a region runs lane by lane, so all that can be inlined is. */
#include "compiler/simd/passes.h"
#include "compiler/simd/primitives.h"

/* In instructions, with all that has been inlined: the most that copies of one function may add. */
enum { GROWTH_LIMIT = 60000 };

struct estimate {
    LLVMValueRef key;
    bool is_open; /* the walk is inside this function */
    bool stays;
    int64_t size;
};

static bool cooperates(LLVMValueRef instruction)
{
    return is_barrier(instruction) || is_warp_operation(instruction) || is_thread_exit(instruction);
}

static LLVMValueRef defined_callee(LLVMValueRef instruction)
{
    LLVMValueRef callee = callee_of(instruction);
    return callee && !LLVMIsDeclaration(callee) ? callee : NULL;
}

static int64_t use_count(LLVMValueRef value)
{
    int64_t count = 0;
    for_each_use (use, value)
        count++;
    return count;
}

/* Returns what a call of the function adds to its caller. Of each cycle, the function met first stays. */
static int64_t estimate_call(struct estimate **estimates, LLVMValueRef function)
{
    struct estimate *known = hmgetp_null(*estimates, function);
    if (known) {
        known->stays |= known->is_open;
        return known->stays ? 1 : known->size;
    }
    bool kept = has_attribute(function, LLVMAttributeFunctionIndex, "noinline");
    hmputs(*estimates, ((struct estimate){.key = function, .is_open = true, .stays = kept}));
    int64_t size = 0;
    for_each_instruction_in (instruction, function)
        size += defined_callee(instruction) ? estimate_call(estimates, callee_of(instruction)) : 1;
    known = hmgetp(*estimates, function);
    known->is_open = false;
    known->size = size;
    /* The alternative for a function that cooperates is the reference engine, so it may grow further. */
    int64_t growth = size * (use_count(function) - 1);
    known->stays |=
        growth > GROWTH_LIMIT && (growth > 4 * GROWTH_LIMIT || !function_reaches(function, cooperates));
    return known->stays ? 1 : size;
}

bool choose_functions_to_inline(struct compilation *compilation)
{
    struct estimate *estimates = NULL;
    estimate_call(&estimates, compilation->root);
    bool any = false;
    for (ptrdiff_t i = 1; i < hmlen(estimates); i++) {
        if (estimates[i].stays)
            remove_attribute(estimates[i].key, LLVMAttributeFunctionIndex, "alwaysinline");
        else
            add_attribute(estimates[i].key, LLVMAttributeFunctionIndex, "alwaysinline", 0);
        any |= !estimates[i].stays;
    }
    hmfree(estimates);
    return any;
}
